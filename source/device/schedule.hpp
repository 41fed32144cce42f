#pragma once

#include <kola/base/index.hpp>
#include <vector>

#include "device/array.hpp"

namespace kola::detail {

enum class Direction { forward, backward };

/// Items numbered stage by stage. Those of one stage are independent, and may depend on earlier stages.
class Schedule {
 public:
  /// Stages that share a launch: one wide stage, or a run of narrow ones that a single worker takes in turn.
  struct Wave {
    int first_stage;
    int end_stage;
    bool narrow;
  };

  Schedule() = default;

  /// Stage s holds the items from bounds[s] up to bounds[s + 1].
  Schedule(const Context& context, std::vector<Index> bounds);

  /// For one host thread: one stage whose items run strictly in turn, so each may depend on those before.
  static Schedule sequential(const Context& context, Index items);

  bool is_sequential() const { return sequential_; }
  int stages() const { return static_cast<int>(bounds_.size()) - 1; }
  const std::vector<Index>& bounds() const { return bounds_; }
  const Index* device_bounds() const { return device_bounds_.data(); }

  /// The launches that cover stages `first` up to `end`, in the order of `direction`.
  std::vector<Wave> waves(int first, int end, Direction direction, int threads_per_item) const;

 private:
  std::vector<Index> bounds_ = {0};
  Array<Index> device_bounds_;
  bool sequential_ = false;
};

}  // namespace kola::detail
