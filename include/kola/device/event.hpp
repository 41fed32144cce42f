#pragma once

#include <kola/device/context.hpp>
#include <memory>

namespace kola {

/// A point in one context's work that another context can wait for, while the host goes on.
/// An event that was never recorded counts as reached.
class Event {
 public:
  Event();
  Event(Event&&) noexcept;
  Event& operator=(Event&&) noexcept;
  ~Event();

  /// Marks the end of the work queued on `context` so far, in place of any earlier mark. Kokkos has no
  /// events, so in a build with KOLA_PLAIN_KOKKOS this waits for that work.
  void record(const Context& context);

  /// Holds back work queued on `context` from now on until the mark is reached.
  void make_wait(const Context& context) const;

  /// Whether the mark has been reached. Does not wait.
  bool is_reached() const;

  /// Makes the host wait for the mark.
  void synchronize() const;

 private:
  struct Handle;
  std::unique_ptr<Handle> handle_;  // null until the first record
};

}  // namespace kola
