#include "cli/json.hpp"

#include <nlohmann/json.hpp>

namespace kola::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string dump(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace); }

}  // namespace

std::string to_json(const MatrixFacts& facts) {
  return dump({{"rows", facts.rows},
               {"columns", facts.columns},
               {"nonzeros", facts.nonzeros},
               {"frobenius_norm", facts.frobenius_norm},
               {"symmetric", facts.symmetric},
               {"block_size", facts.block_size},
               {"zero_diagonals", facts.zero_diagonals}});
}

std::string to_json(const Solution& solution) {
  const Report& report = solution.report;
  return dump({{"status", to_string(report.status)},
               {"iterations", report.iterations},
               {"relative_residual", report.relative_residual},
               {"setup_seconds", report.setup_seconds},
               {"solve_seconds", report.solve_seconds},
               {"solver", report.solver},
               {"preconditioner", report.preconditioner},
               {"rows", solution.rows},
               {"nonzeros", solution.nonzeros},
               {"backend", solution.backend},
               {"ranks", solution.ranks},
               {"peak_bytes", report.peak_bytes},
               {"notes", report.notes}});
}

std::string valid_utf8(const std::string& bytes) { return Json::parse(dump(bytes)).get<std::string>(); }

}  // namespace kola::cli
