#pragma once

#include <kola/parallel/partition.hpp>
#include <map>
#include <vector>

#include "base/scalar_math.hpp"

namespace kola::detail {

/// Affine constraints on the host, in global numbers, with no master that is constrained itself. As in deal.II, a line
/// is one constraint xᵢ = Σ wᵢⱼ xⱼ + gᵢ. Each rank holds the lines of the unknowns that it owns. All members but
/// owned() are collective, and throw as those of AffineConstraints do.
template <class Scalar>
class ConstraintLines {
 public:
  struct Term {
    GlobalIndex master;
    Wide<Scalar> weight;
  };

  struct Line {
    std::vector<Term> terms;  ///< Ascending.
    Wide<Scalar> constant = 0;
  };

  using Lines = std::map<GlobalIndex, Line>;

  ConstraintLines(const Partition& unknowns, InputIndices constrained, InputIndices offsets, InputIndices masters,
                  InputValues<Scalar> weights);

  void set_constants(InputValues<Scalar> constants);

  const Lines& owned() const { return owned_; }

  /// The lines of those among `unknowns` that are constrained, whoever owns them.
  Lines fetch(const std::vector<GlobalIndex>& unknowns) const { return fetch_from(owned_, unknowns); }

 private:
  using List = std::vector<std::pair<GlobalIndex, Line>>;

  List read(InputIndices constrained, InputIndices offsets, InputIndices masters, InputValues<Scalar> weights) const;
  Lines resolve(const List& given) const;
  Lines close_chains(Lines open) const;
  Lines close_on_first_rank(const Lines& open) const;
  Lines fetch_from(const Lines& lines, const std::vector<GlobalIndex>& unknowns) const;

  Partition unknowns_;
  List given_;
  Lines owned_;
};

}  // namespace kola::detail
