#pragma once

#include <kola/base/index.hpp>
#include <kola/device/context.hpp>

namespace kola {

/// How the numbers 0 to size() − 1 are shared among a context's ranks: each owns one contiguous range.
class Partition {
 public:
  /// Shares `size` numbers evenly. @throws UsageError if it is negative, or a share exceeds Index.
  explicit Partition(GlobalIndex size = 0, const Context& context = {});

  GlobalIndex size() const { return size_; }
  Index locally_owned_size() const { return owned_; }
  GlobalIndex first_owned() const { return first_; }
  const Context& context() const { return context_; }

  /// Whether both give this rank the same numbers out of the same total. Contexts may differ.
  friend bool operator==(const Partition& a, const Partition& b) {
    return a.size_ == b.size_ && a.first_ == b.first_ && a.owned_ == b.owned_;
  }
  friend bool operator!=(const Partition& a, const Partition& b) { return !(a == b); }

 private:
  Context context_;
  GlobalIndex size_;
  GlobalIndex first_ = 0;
  Index owned_ = 0;
};

}  // namespace kola
