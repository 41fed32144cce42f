#include "cli/json.hpp"

#include <nlohmann/json.hpp>

namespace kola::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string dump(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace); }

Json describe(const HierarchySummary& hierarchy) {
  Json levels = Json::array();
  for (const HierarchySummary::Level& level : hierarchy.levels)
    levels.push_back({{"rows", level.rows},
                      {"entries", level.entries},
                      {"block_size", level.block_size},
                      {"ranks", level.ranks},
                      {"bytes", level.bytes}});
  const HierarchySummary::Seconds& seconds = hierarchy.seconds;
  return {{"levels", levels},
          {"grid_complexity", hierarchy.grid_complexity()},
          {"operator_complexity", hierarchy.operator_complexity()},
          {"bytes", hierarchy.bytes()},
          {"seconds",
           {{"coarsening", seconds.coarsening},
            {"interpolation", seconds.interpolation},
            {"galerkin", seconds.galerkin},
            {"smoothers", seconds.smoothers}}}};
}

void add_cause(Json& json, const Report& report) {
  if (!report.converged()) json["cause"] = to_string(report.cause);
  if (report.free_row) json["free_row"] = *report.free_row;
}

}  // namespace

std::string to_json(const MatrixFacts& facts) {
  return dump({{"rows", facts.rows},
               {"columns", facts.columns},
               {"nonzeros", facts.nonzeros},
               {"frobenius_norm", facts.frobenius_norm},
               {"symmetric", facts.symmetric},
               {"complex_symmetric", facts.complex_symmetric},
               {"block_size", facts.block_size},
               {"zero_diagonals", facts.zero_diagonals}});
}

std::string to_json(const Solution& solution) {
  const Report& report = solution.report;
  Json json = {{"status", to_string(report.status)},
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
               {"notes", report.notes}};
  add_cause(json, report);
  if (!solution.eigenvalues.empty()) {
    json["eigenvalues"] = solution.eigenvalues;
    json["residuals"] = solution.residuals;
  }
  if (solution.each.size() > 1)
    for (const Report& one : solution.each) {
      Json entry = {{"status", to_string(one.status)},
                    {"iterations", one.iterations},
                    {"relative_residual", one.relative_residual}};
      add_cause(entry, one);
      json["right_hand_sides"].push_back(entry);
    }
  if (solution.hierarchy) json["hierarchy"] = describe(*solution.hierarchy);
  return dump(json);
}

std::string valid_utf8(const std::string& bytes) { return Json::parse(dump(bytes)).get<std::string>(); }

}  // namespace kola::cli
