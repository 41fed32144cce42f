#include "cli/tasks.hpp"

#include <kola/base/error.hpp>

#include "base/wordings.hpp"
#include "cli/distribution.hpp"
#include "cli/progress.hpp"

namespace kola::cli {
namespace {

bool needs_distribution(const Arguments& arguments, const Communicator& ranks) {
  return !arguments.file.empty() && ranks.size() > 1;
}

Solution solve_with_progress(const Device& device, const System& system, const Arguments& arguments,
                             const Communicator& ranks) {
  Progress progress;
  Options options = arguments.options;
  options.control.history = !arguments.history.empty();
  if (ranks.rank() == 0) options.control.callback = progress.of_solving();
  if (arguments.command == Command::modes)
    return device.find_modes(system, arguments.wanted, options, arguments.repeat);
  return device.solve(system, options, arguments.repeat);
}

/// Has the report count rows as a file does: from 1, and in its order.
template <class FileRow>
void use_file_numbering(Report& report, const FileRow& file_row) {
  for (auto& [from_zero, from_one] : report.notes_from_one)
    from_one = detail::renumbered({from_zero, from_one}, file_row).from_one;
  if (report.free_row) report.free_row = file_row(*report.free_row);
  report = report.one_based();
}

/// Brings the vectors that are to be written to rank 0, by `collect`, and the reports into the file's terms.
template <class Collect, class FileRow>
Solution gather_solution(Solution solution, const Arguments& arguments, const Collect& collect,
                         const FileRow& file_row) {
  if (!arguments.output.empty())
    for (HostValues& x : solution.x) x = collect(std::move(x));
  if (!arguments.free_motion.empty() && solution.free_motion)
    solution.free_motion = collect(std::move(*solution.free_motion));
  use_file_numbering(solution.report, file_row);
  for (Report& report : solution.each) use_file_numbering(report, file_row);
  return solution;
}

Solution distribute_and_solve(const Device& device, const System& whole, const Arguments& arguments,
                              const Communicator& ranks) {
  const auto solve_as = [&](const Distribution& distribution) {
    return gather_solution(
        solve_with_progress(device, distribution.distribute(whole), arguments, ranks), arguments,
        [&](HostValues part) { return distribution.collect(std::move(part)); },
        [&](GlobalIndex row) { return distribution.file_row(row); });
  };
  const auto with_note = [](Solution solution, const char* note) {
    solution.report.notes.insert(solution.report.notes.begin(), note);
    return solution;
  };
  const std::vector<int> group_sizes = {arguments.options.jacobi.block_size.value_or(1),
                                        arguments.options.amg.block_size.value_or(1), whole.coordinates.node_size};
  const Distribution best(whole, ranks, RowOrder::by_metis, group_sizes);
  if (!best.renumbers()) return solve_as(best);

  // These errors name a row by METIS's number. In the file's order, the same fault is found under its own.
  const auto solve_in_file_order = [&] {
    return with_note(solve_as(Distribution(whole, ranks, RowOrder::of_file, group_sizes)),
                     "Setup failed on the rows as METIS shared them, so the ranks took them in the file's order.");
  };
  try {
    return with_note(solve_as(best), "METIS shared the rows among the ranks.");
  } catch (const SetupError&) {
    return solve_in_file_order();
  } catch (const InputError&) {
    return solve_in_file_order();
  }
}

}  // namespace

MatrixFacts load_and_examine(const Arguments& arguments, const Communicator& ranks) {
  System system = load_matrix(arguments, ranks);
  // METIS would take longer than the inspection itself.
  if (needs_distribution(arguments, ranks)) system = Distribution(system, ranks, RowOrder::of_file).distribute(system);
  return Device(ranks).examine(system);
}

Solution load_and_solve(const Arguments& arguments, const Communicator& ranks) {
  const System system = load_system(arguments, ranks);
  const Device device(ranks);
  if (needs_distribution(arguments, ranks)) return distribute_and_solve(device, system, arguments, ranks);
  return gather_solution(
      solve_with_progress(device, system, arguments, ranks), arguments,
      [&](HostValues part) { return gather(ranks, std::move(part)); }, [](GlobalIndex row) { return row; });
}

}  // namespace kola::cli
