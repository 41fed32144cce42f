#include "cli/history.hpp"

#include "base/option_table.hpp"
#include "cli/plot.hpp"
#include "io/output_file.hpp"

namespace kola::cli {

HistoryFormat history_format(const std::filesystem::path& path) {
  if (path.extension() == ".csv" || path.extension() == ".CSV") return HistoryFormat::csv;
  if (path.extension() == ".svg" || path.extension() == ".SVG") return HistoryFormat::svg;
  throw UsageError("--history takes a name that ends in .csv or .svg, not '", path.string(), "'.");
}

void write_history(const std::filesystem::path& path, const Report& report, const std::string& title) {
  detail::OutputFile file(path);
  if (history_format(path) == HistoryFormat::svg) {
    file.write(plot_convergence(report, title));
  } else {
    file.write("iteration,relative_residual\n");
    for (std::size_t i = 0; i < report.history.size(); ++i)
      file.write(std::to_string(i) + ',' + detail::format_number(report.history[i]) + '\n');
  }
  file.commit();
}

}  // namespace kola::cli
