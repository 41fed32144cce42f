#include <iomanip>
#include <kola/multigrid/summary.hpp>
#include <locale>
#include <ostream>
#include <sstream>

#include "multigrid/options.hpp"

namespace kola {
namespace {

template <class Number>
Number sum_over_levels(const HierarchySummary& summary, Number HierarchySummary::Level::*member) {
  Number sum = 0;
  for (const HierarchySummary::Level& level : summary.levels) sum += level.*member;
  return sum;
}

double share(GlobalIndex part, GlobalIndex whole, double of_nothing) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : of_nothing;
}

double complexity(const HierarchySummary& summary, GlobalIndex HierarchySummary::Level::*member) {
  return summary.levels.empty() ? 1 : share(sum_over_levels(summary, member), summary.levels[0].*member, 1);
}

/// In the words of the option table.
void print_method(std::ostream& out, const HierarchySummary& summary) {
  AMGOptions options;
  options.coarsening = summary.coarsening;
  options.smoother = summary.smoother;
  options.cycle = summary.cycle;
  const detail::OptionList table = list_options(options);
  const auto name = [&](const char* key) { return detail::find_option(table, key).get(); };
  out << "Multigrid in " << (summary.single_precision ? "float" : "double") << ": coarsening " << name("amg.coarsening")
      << ", cycle " << name("amg.cycle") << ", smoother " << name("amg.smoother") << ", sweeps " << summary.sweeps
      << ", last level " << (summary.solves_coarsest ? "solved" : "smoothed") << '\n';
}

}  // namespace

double HierarchySummary::grid_complexity() const { return complexity(*this, &Level::rows); }
double HierarchySummary::operator_complexity() const { return complexity(*this, &Level::entries); }
std::size_t HierarchySummary::bytes() const { return sum_over_levels(*this, &Level::bytes); }

std::ostream& operator<<(std::ostream& stream, const HierarchySummary& summary) {
  using std::setw;
  std::ostringstream out;
  out.imbue(std::locale::classic());
  print_method(out, summary);
  out << "  level         rows       entries   a row  block  ranks        MB\n" << std::fixed << std::setprecision(1);
  int depth = 0;
  for (const HierarchySummary::Level& level : summary.levels)
    out << setw(7) << depth++ << setw(13) << level.rows << setw(14) << level.entries << setw(8)
        << share(level.entries, level.rows, 0) << setw(7) << level.block_size << setw(7) << level.ranks << setw(10)
        << static_cast<double>(level.bytes) / 1e6 << '\n';
  const HierarchySummary::Seconds& seconds = summary.seconds;
  out << std::setprecision(2) << "  complexity: grid " << summary.grid_complexity() << ", operator "
      << summary.operator_complexity() << "\n  setup in ms: coarsening " << 1e3 * seconds.coarsening
      << ", interpolation " << 1e3 * seconds.interpolation << ", Galerkin products " << 1e3 * seconds.galerkin
      << ", smoothers " << 1e3 * seconds.smoothers << '\n';
  return stream << out.str();
}

}  // namespace kola
