#pragma once

#include "base/messages.hpp"
#include "direct/host_solver.hpp"

namespace kola::detail {

/// A library for one process, as the solver of several ranks.
template <class Value>
class OnFirstRank final : public HostSolver<Value> {
 public:
  /// Calls `make` on rank 0 alone.
  template <class Make>
  OnFirstRank(Communicator ranks, const Make& make) : ranks_(std::move(ranks)) {
    if (ranks_.rank() == 0) solver_ = make();
  }

  bool factorize(HostEntries<Value> matrix) override {
    bool is_singular = false;
    collectively(ranks_, [&] {
      if (!solver_) return;
      is_singular = !solver_->factorize(std::move(matrix));
      size_ = solver_->size();
    });
    broadcast_bytes(ranks_, 0, &size_, sizeof size_);
    return !on_any_rank(ranks_, is_singular);
  }

  void solve(std::vector<Value>& b) override {
    collectively(ranks_, [&] {
      if (solver_) solver_->solve(b);
    });
  }

  FactorSize size() const override { return size_; }

 private:
  Communicator ranks_;
  std::shared_ptr<HostSolver<Value>> solver_;
  FactorSize size_;
};

}  // namespace kola::detail
