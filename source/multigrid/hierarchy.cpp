// The setup of algebraic multigrid (Ruge and Stüben, Algebraic multigrid, 1987): from each level's A, an interpolation
// P, the restriction R = Pᴴ, and the next level's Ac = R A P.
#include "multigrid/hierarchy.hpp"

#include "base/deadline.hpp"
#include "base/instantiate.hpp"
#include "base/stopwatch.hpp"
#include "multigrid/smoothers/eigenvalue.hpp"
#include "sparse/transpose.hpp"

namespace kola::detail {
namespace {

/// Coarsening has stalled if it keeps more than this share of the nodes.
constexpr double stalled = 0.9;

/// Aggregates stay within a rank. If they keep more than this share, the ranks cut too many strong connections.
constexpr double slow_coarsening = 0.6;

/// On a mesh, AP has fewer than twice the entries of A. On a graph where distances are short it has many more, and
/// the next level would be dense.
constexpr double most_fill = 2.75;

/// An agglomerated level aims for this many times AMGOptions::gather_size rows a rank.
constexpr int agglomeration_factor = 4;

/// Of Lanczos's method. Chebyshev diverges if its bound is too low, but an interpolation only gets a little worse.
constexpr int steps_for_chebyshev = 10;
constexpr int steps_for_interpolation = 5;

/// Upwinding's θ. More on the finest level makes a worse preconditioner, and less below it an unstable smoother.
constexpr double finest_upwinding = 0.1;
constexpr double coarse_upwinding = 0.3;

/// How many ranks a level of this size should lie on, of those that it does.
int ranks_for(GlobalIndex rows, int ranks, bool is_finest, const AMGOptions& options) {
  if (rows <= options.coarse_size) return 1;
  if (is_finest || rows >= GlobalIndex{options.gather_size} * ranks) return ranks;
  return static_cast<int>(rows / options.gather_size / agglomeration_factor) + 1;
}

}  // namespace

template <class Value>
Hierarchy<Value>::Hierarchy(const Context& context, const CopyFinest& copy_finest, LevelHints<Value> hints,
                            const AMGOptions& options)
    : context_(context) {
  Spectrum spectrum;
  const BlockMatrix<Value>& finest = levels_.emplace_back(context).matrix;
  start(copy_finest, spectrum);
  choices_ = MultigridChoices(options, finest, spectrum.diagonal, hints.modes != nullptr);
  upwind(levels_[0], nullptr, spectrum);

  Vectors constants;
  if (hints.modes == nullptr || !choices_.uses_modes()) {
    if (choices_.aggregates(true))
      constants = NearNullspace<Wide<Value>>::translations(
          Partition::from_owned_size(finest.graph.rows * finest.height, context), finest.height);
    hints.modes = &constants;
  }

  while (true) {
    SetupDeadline::require_time_left(context.communicator());
    Level<Value>& level = levels_.back();
    timed(summary_.seconds.coarsening, [&] { plan(level, spectrum.diagonal, hints); });
    constants.values = {};
    load(level, spectrum);
    if (!level.transfer) break;
    descend(level, levels_.emplace_back(context), spectrum, false);
  }
  spectrum = {};
  finish();
}

template <class Value>
bool Hierarchy<Value>::refresh(const CopyFinest& copy_finest, bool keep_interpolation) {
  for (Level<Value>& level : levels_) level.release_numbers(keep_interpolation);
  Spectrum spectrum;
  start(copy_finest, spectrum);
  if (!choices_.still_suit(levels_[0].source(), spectrum.diagonal)) return false;
  upwind(levels_[0], nullptr, spectrum);
  for (std::size_t depth = 0; depth < levels_.size(); ++depth) {
    load(levels_[depth], spectrum);
    if (levels_[depth].transfer) descend(levels_[depth], levels_[depth + 1], spectrum, keep_interpolation);
  }
  finish();
  return true;
}

template <class Value>
void Hierarchy<Value>::start(const CopyFinest& copy_finest, Spectrum& spectrum) {
  summary_.seconds = {};
  null_vectors_ = 0;
  timed(summary_.seconds.smoothers, [&] {
    copy_finest(levels_[0].source());
    spectrum.diagonal = Diagonal<Value>::of(levels_[0].source(), nullptr);
    masses_ = spectrum.diagonal.magnitudes(context_);
  });
}

template <class Value>
void Hierarchy<Value>::upwind(Level<Value>& level, const Level<Value>* above, Spectrum& spectrum) {
  if (!choices_.upwinds()) return;
  if (!level.upwinding) level.upwinding.emplace(level.matrix);
  const bool is_new = above == nullptr || !above->only_agglomerates();
  timed(summary_.seconds.smoothers, [&] {
    level.upwinding->apply(level.matrix, spectrum.diagonal, is_finest(level) ? nullptr : &above->transfer->coarse_modes,
                           !is_new            ? 0
                           : is_finest(level) ? finest_upwinding
                                              : coarse_upwinding);
    spectrum.diagonal = Diagonal<Value>::of(level.matrix, masses_.data());
  });
}

/// Decides whether the level is solved exactly, is agglomerated, or is smoothed and perhaps coarsened. Moves the hints
/// on to the next level.
template <class Value>
void Hierarchy<Value>::plan(Level<Value>& level, const Diagonal<Value>& diagonal, LevelHints<Value>& hints) {
  const BlockMatrix<Value>& matrix = level.matrix;
  level.ranks = join_across(matrix.ranks(), Sums<int>{{matrix.graph.rows > 0 ? 1 : 0}})[0];
  const bool is_small = level.rows() <= options().coarse_size;
  int ranks = ranks_for(level.rows(), level.ranks, is_finest(level), options());

  const auto depth =
      std::count_if(levels_.begin(), levels_.end(), [](const auto& each) { return !each.only_agglomerates(); });
  LevelDesign<Value> design;
  if (ranks >= level.ranks && !is_small && depth < options().max_levels) {
    design = LevelDesign<Value>(level.to_coarsen(), diagonal, hints, choices_);
    level.transfer = std::move(design.transfer);
    const double kept = 1.0 * level.transfer->coarse_nodes.size() / matrix.range.size();
    if (kept > slow_coarsening && choices_.aggregates(is_finest(level))) ranks = (ranks + 1) / 2;
    if (kept > stalled || kept == 0) level.transfer.reset();
  }
  if (ranks < level.ranks) {
    level.transfer = make_agglomeration(matrix, *hints.modes, ranks);
    design.may_be_stretched = hints.may_be_stretched;
  } else if (is_small) {
    level.coarsest =
        level.rows() > most_dense_rows ? make_sparse_coarsest<Value>() : make_dense_coarsest<Value>(context_);
  } else {
    add_smoother(level, design);
  }
  if (level.transfer)
    hints = {&level.transfer->coarse_modes, /*element_size=*/0, design.may_be_stretched, /*is_finest=*/false};
}

template <class Value>
void Hierarchy<Value>::add_smoother(Level<Value>& level, const LevelDesign<Value>& design) {
  const BlockMatrix<Value>& matrix = level.matrix;
  const int sweeps = *options().sweeps;
  const bool is_swept = options().smoother == Smoother::gauss_seidel;
  Product<Value>& product = level.by_matrix.emplace(matrix, is_finest(level) ? Role::finest : Role::coarse, is_swept);
  if (choices_.smooths_blocks()) level.blocks = design.blocks(matrix);
  level.smoothing = level.blocks ? make_block_chebyshev(matrix, product, *level.blocks, sweeps)
                    : is_swept   ? make_gauss_seidel(matrix, product, sweeps, choices_.is_hermitian())
                                 : make_polynomial(matrix, product, options().smoother, sweeps);
}

/// Gives the level's smoother or exact solver its numbers.
template <class Value>
void Hierarchy<Value>::load(Level<Value>& level, Spectrum& spectrum) {
  if (level.only_agglomerates()) return;
  timed(summary_.seconds.smoothers, [&] {
    if (level.coarsest) {
      null_vectors_ += level.coarsest->load(level.matrix, masses_.data());
      return;
    }
    null_vectors_ += spectrum.diagonal.has_vanished ? 1 : 0;
    level.by_matrix->load();
    const bool is_chebyshev = options().smoother == Smoother::chebyshev;
    if (level.blocks) {
      spectrum.blocks = &*level.blocks;
      collectively(context_.communicator(), [&] { level.blocks->load(level.matrix, spectrum.diagonal); });
      spectrum.largest =
          bound_eigenvalues(level.matrix, *level.by_matrix, spectrum.diagonal, *level.blocks, steps_for_chebyshev);
    } else if (level.upwinding && !is_chebyshev) {
      spectrum.largest = level.upwinding->bound_hermitian_part(steps_for_interpolation);
    } else if (is_chebyshev || (level.transfer && choices_.aggregates(is_finest(level)))) {
      spectrum.largest = bound_eigenvalues(level.matrix, *level.by_matrix, spectrum.diagonal,
                                           is_chebyshev ? steps_for_chebyshev : steps_for_interpolation);
    }
    level.smoothing->load(spectrum.diagonal, spectrum.largest);
  });
}

template <class Value>
void Hierarchy<Value>::interpolate(Level<Value>& level, const Spectrum& spectrum) {
  timed(summary_.seconds.interpolation, [&] {
    level.transfer->interpolate(level.interpolation, level.to_coarsen(), spectrum);
    transpose(level.restriction, level.interpolation);
  });
}

/// The next level's matrix, R A P. False if AP would have more than `fill` entries for each of A's.
template <class Value>
bool Hierarchy<Value>::multiply_galerkin(Level<Value>& level, Level<Value>& next, Spectrum& spectrum, double fill) {
  const auto make_room = [&] {
    spectrum = {};
    if (level.smoothing && level.by_matrix->has_copy() && options().smoother != Smoother::gauss_seidel)
      level.matrix.values = {};
  };
  bool is_done = false;
  timed(summary_.seconds.galerkin, [&] {
    is_done =
        level.galerkin.compute(next.source(), level.restriction, level.matrix, level.interpolation, fill, make_room);
    if (is_done) masses_ = level.transfer->coarsen_masses(level.restriction, masses_.data());
  });
  return is_done;
}

/// P, R = Pᴴ and R A P. Moves the spectrum and the masses on to the next level.
template <class Value>
void Hierarchy<Value>::descend(Level<Value>& level, Level<Value>& next, Spectrum& spectrum, bool keep_interpolation) {
  if (!keep_interpolation) interpolate(level, spectrum);
  if (!multiply_galerkin(level, next, spectrum, most_fill)) {  // the next level would be dense, so P must be sparser
    level.transfer->use_piecewise_constants(level.matrix);
    level.interpolation = BlockMatrix<Value>(context_);
    level.restriction = BlockMatrix<Value>(context_);
    interpolate(level, spectrum);
    multiply_galerkin(level, next, spectrum, HUGE_VAL);
  }
  timed(summary_.seconds.smoothers, [&] { spectrum.diagonal = Diagonal<Value>::of(next.source(), masses_.data()); });
  if (level.upwinding) level.upwinding->hermitian.values = {};
  upwind(next, &level, spectrum);
}

template <class Value>
void Hierarchy<Value>::allocate_vectors() {
  for (Level<Value>& level : levels_) {
    if (level.transfer) level.load_transfers();
    collectively(context_.communicator(), [&] {
      for (Array<Value>* vector : {&level.b, &level.x, &level.spare})
        *vector = Array<Value>(context_, level.matrix.all_columns() * level.matrix.height);
    });
  }
}

template <class Value>
void Hierarchy<Value>::finish() {
  masses_ = {};
  timed(summary_.seconds.smoothers, [&] { allocate_vectors(); });
  summary_.coarsening = options().coarsening;
  summary_.smoother = options().smoother;
  summary_.sweeps = *options().sweeps;
  summary_.cycle = options().cycle;
  summary_.single_precision = std::is_same_v<RealOf<Value>, float>;
  summary_.solves_coarsest = levels_.back().coarsest != nullptr;
  summary_.levels = summarize(levels_);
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
