#pragma once

namespace kola {

/// The group of processes that share a vector or matrix. A default one holds the calling process alone.
class Communicator {
 public:
  int rank() const { return rank_; }
  int size() const { return size_; }

 private:
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace kola
