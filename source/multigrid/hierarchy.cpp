#include "multigrid/hierarchy.hpp"

#include "base/instantiate.hpp"
#include "base/stopwatch.hpp"
#include "multigrid/eigenvalue.hpp"
#include "multigrid/multiply.hpp"

namespace kola::detail {
namespace {

/// Coarsening has stalled if it keeps more than this share of the nodes.
constexpr double stalled = 0.9;

/// Aggregates stay within a rank. If they keep more than this share, the ranks cut too many strong connections.
constexpr double cramped = 0.6;

/// A level that gathers aims for this many times AMGOptions::gather_size rows a rank.
constexpr int gathering_factor = 4;

template <class Value>
HierarchySummary::Level summarize(const Level<Value>& level) {
  const BlockMatrix<Value>& matrix = level.matrix;
  std::size_t bytes = matrix.bytes() + level.interpolation.bytes() + level.restriction.bytes() +
                      level.half_product.bytes() +
                      (level.b.size() + level.x.size() + level.spare.size()) * sizeof(Value);
  if (level.transfer) bytes += level.transfer->bytes();
  if (level.smoothing) bytes += level.smoothing->bytes() + level.by_matrix->bytes();
  if (level.coarsest) bytes += level.coarsest->bytes();
  const auto sums =
      join_across(matrix.ranks(), Sums<GlobalIndex, 2>{{matrix.graph.entries, static_cast<GlobalIndex>(bytes)}});
  return {level.rows(), sums[0] * matrix.height * matrix.width, matrix.height, level.ranks,
          static_cast<std::size_t>(sums[1])};
}

}  // namespace

template <class Value>
Hierarchy<Value>::Hierarchy(const Context& context, const CopyFinest& copy_finest, const Vectors* modes,
                            const AMGOptions& options)
    : context_(context), options_(options) {
  Findings findings;
  const BlockMatrix<Value>& finest = levels_.emplace_back(context).matrix;
  start(copy_finest, findings);
  settle_options(findings.diagonal, modes != nullptr);

  Vectors constants;
  if (modes == nullptr && options_.coarsening == Coarsening::aggregation)
    constants = NearNullspace<Wide<Value>>::translations(
        Partition::from_owned_size(finest.graph.rows * finest.height, context), finest.height);
  if (modes == nullptr || options_.coarsening == Coarsening::classical) modes = &constants;

  for (;; modes = &levels_[levels_.size() - 2].transfer->coarse_modes) {
    Level<Value>& level = levels_.back();
    timed(summary_.seconds.coarsening, [&] { plan(level, findings.diagonal, *modes); });
    constants.values = {};
    load(level, findings);
    if (!level.transfer) break;
    descend(level, levels_.emplace_back(context), findings, false);
  }
  findings = {};
  finish();
}

template <class Value>
void Hierarchy<Value>::refresh(const CopyFinest& copy_finest, bool keep_interpolation) {
  for (Level<Value>& level : levels_) level.release_numbers(keep_interpolation);
  Findings findings;
  start(copy_finest, findings);
  for (std::size_t depth = 0; depth < levels_.size(); ++depth) {
    load(levels_[depth], findings);
    if (levels_[depth].transfer) descend(levels_[depth], levels_[depth + 1], findings, keep_interpolation);
  }
  finish();
}

template <class Value>
void Hierarchy<Value>::start(const CopyFinest& copy_finest, Findings& findings) {
  summary_.seconds = {};
  null_vectors_ = 0;
  timed(summary_.seconds.smoothers, [&] {
    copy_finest(levels_[0].matrix);
    findings.diagonal = Diagonal<Value>::of(levels_[0].matrix, nullptr);
    masses_ = findings.diagonal.magnitudes(context_);
  });
}

template <class Value>
void Hierarchy<Value>::settle_options(const Diagonal<Value>& diagonal, bool has_modes) {
  const BlockMatrix<Value>& finest = levels_[0].matrix;
  const bool is_hermitian = is_nearly_hermitian(finest, diagonal);
  if (options_.coarsening == Coarsening::automatic)
    options_.coarsening =
        is_hermitian || has_modes || finest.height > 1 ? Coarsening::aggregation : Coarsening::classical;
  if (options_.smoother == Smoother::automatic)
    options_.smoother = is_hermitian ? Smoother::chebyshev : Smoother::l1_jacobi;
  const bool is_classical = options_.coarsening == Coarsening::classical;
  if (options_.sweeps == 0) options_.sweeps = is_classical || options_.smoother == Smoother::gauss_seidel ? 1 : 2;
  if (!options_.strength) options_.strength = is_classical ? 0.15 : 0.3;
}

/// Decides whether the level is solved exactly, gathers, or is smoothed and perhaps coarsened.
template <class Value>
void Hierarchy<Value>::plan(Level<Value>& level, const Diagonal<Value>& diagonal, const Vectors& modes) {
  const BlockMatrix<Value>& matrix = level.matrix;
  const bool is_finest = &level == &levels_[0];
  level.ranks = join_across(matrix.ranks(), Sums<int>{{matrix.graph.rows > 0 ? 1 : 0}})[0];
  const bool is_small = level.rows() <= options_.coarse_size;
  int ranks = level.ranks;
  if (is_small || (!is_finest && level.rows() < GlobalIndex{options_.gather_size} * ranks))
    ranks = is_small ? 1 : static_cast<int>(level.rows() / options_.gather_size / gathering_factor) + 1;

  const auto depth =
      std::count_if(levels_.begin(), levels_.end(), [](const auto& each) { return !each.only_gathers(); });
  if (ranks >= level.ranks && !is_small && depth < options_.max_levels) {
    level.transfer = coarsen(level, diagonal, modes);
    const double kept = 1.0 * level.transfer->coarse_nodes.size() / matrix.range.size();
    if (kept > cramped && options_.coarsening == Coarsening::aggregation) ranks = (ranks + 1) / 2;
    if (kept > stalled || kept == 0) level.transfer.reset();
  }
  if (ranks < level.ranks) {
    level.transfer = make_gathering(matrix, modes, ranks);
  } else if (!is_small) {
    BlockProduct<Value>& product = level.by_matrix.emplace(
        matrix, is_finest ? "kola::AMG::finest" : "kola::AMG::coarse", is_finest || KOLA_SLICED_LAYOUT == 0);
    level.smoothing = options_.smoother == Smoother::gauss_seidel
                          ? make_gauss_seidel(matrix, product, options_.sweeps)
                          : make_polynomial(matrix, product, options_.smoother, options_.sweeps);
  }
}

template <class Value>
OwnedTransfer<Value> Hierarchy<Value>::coarsen(const Level<Value>& level, const Diagonal<Value>& diagonal,
                                               const Vectors& modes) {
  const StrengthRule rule{*options_.strength, &level == &levels_[0]};
  if (options_.coarsening == Coarsening::classical)
    return make_classical_transfer(level.matrix, diagonal, rule, options_.interpolation_entries);
  return make_smoothed_aggregation(level.matrix, diagonal, modes, rule);
}

/// Gives the level's smoother or exact solver its numbers.
template <class Value>
void Hierarchy<Value>::load(Level<Value>& level, Findings& findings) {
  if (level.only_gathers()) return;
  timed(summary_.seconds.smoothers, [&] {
    if (!level.smoothing) {
      null_vectors_ += level.coarsest.emplace(level.matrix, masses_.data()).null_vectors();
      return;
    }
    null_vectors_ += findings.diagonal.has_vanished ? 1 : 0;
    level.by_matrix->load();
    if (options_.smoother == Smoother::chebyshev || (level.transfer && options_.coarsening == Coarsening::aggregation))
      findings.largest = bound_eigenvalues(level.matrix, *level.by_matrix, findings.diagonal);
    level.smoothing->load(findings.diagonal, findings.largest);
  });
}

/// Computes the next level's matrix, and moves the findings and the masses on to it.
template <class Value>
void Hierarchy<Value>::descend(Level<Value>& level, Level<Value>& next, Findings& findings, bool keep_interpolation) {
  timed(summary_.seconds.interpolation, [&] {
    if (!keep_interpolation) {
      level.transfer->interpolate(level.interpolation, level.matrix, findings.diagonal, findings.largest);
      transpose(level.restriction, level.interpolation);
    }
    findings = {};
    masses_ = level.transfer->coarsen_masses(level.restriction, masses_.data());
  });
  timed(summary_.seconds.galerkin, [&] {
    multiply<Value>(level.half_product, level.matrix, level.matrix.values.data(), level.interpolation,
                    {nullptr, 0, true}, RowOrder::any);
    if (level.smoothing && level.by_matrix->has_copy() && options_.smoother != Smoother::gauss_seidel)
      level.matrix.values = {};
    multiply<Value>(next.matrix, level.restriction, level.restriction.values.data(), level.half_product);
    level.half_product.release_entries();
  });
  timed(summary_.seconds.smoothers, [&] { findings.diagonal = Diagonal<Value>::of(next.matrix, masses_.data()); });
}

template <class Value>
void Hierarchy<Value>::allocate_vectors() {
  for (std::size_t depth = 0; depth < levels_.size(); ++depth) {
    Level<Value>& level = levels_[depth];
    Index nodes = level.matrix.all_columns();
    if (depth > 0) nodes = larger(nodes, levels_[depth - 1].interpolation.all_columns());
    nodes = larger(nodes, level.restriction.all_columns());
    if (level.transfer && !level.by_restriction) {
      level.by_restriction.emplace(level.restriction, "kola::AMG::restrict");
      level.by_interpolation.emplace(level.interpolation, "kola::AMG::interpolate");
    }
    collectively(context_.communicator(), [&] {
      for (Array<Value>* vector : {&level.b, &level.x, &level.spare})
        *vector = Array<Value>(context_, nodes * level.matrix.height);
    });
  }
}

template <class Value>
void Hierarchy<Value>::finish() {
  masses_ = {};
  timed(summary_.seconds.smoothers, [&] { allocate_vectors(); });
  summary_.coarsening = options_.coarsening;
  summary_.smoother = options_.smoother;
  summary_.sweeps = options_.sweeps;
  summary_.cycle = options_.cycle;
  summary_.single_precision = std::is_same_v<RealOf<Value>, float>;
  summary_.solves_coarsest = levels_.back().coarsest.has_value();
  summary_.levels.clear();
  std::size_t gathered_bytes = 0;
  for (const Level<Value>& level : levels_) {
    HierarchySummary::Level line = summarize(level);
    line.bytes += std::exchange(gathered_bytes, 0);
    if (level.only_gathers()) gathered_bytes = line.bytes;
    if (!level.only_gathers()) summary_.levels.push_back(line);
  }
  HierarchySummary::Seconds& all = summary_.seconds;
  for (double* seconds : {&all.coarsening, &all.interpolation, &all.galerkin, &all.smoothers})
    *seconds = join_across(context_.communicator(), Largest{*seconds}).value;
}

template <class Value>
void Hierarchy<Value>::timed(double& seconds, const std::function<void()>& work) const {
  const Stopwatch stopwatch;
  work();
  context_.fence();
  seconds += stopwatch.seconds();
}

KOLA_INSTANTIATE_STORED(Hierarchy);

}  // namespace kola::detail
