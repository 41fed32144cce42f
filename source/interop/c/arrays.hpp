// A caller's arrays as Kola's arguments. Nothing here communicates, and `name` is the argument's, for messages.
#pragma once

#include <kola/parallel/partition.hpp>

#include "device/array.hpp"
#include "interop/c/scalars.hpp"

namespace kola::c {

/// @throws UsageError if its type is unknown, its size negative, or its pointer null.
void check_array(const kola_array& array, const char* name);

/// The same, and that it holds this type.
void check_array(const kola_array& array, const char* name, kola_type type);

/// The same, and that it holds this many items.
void check_array(const kola_array& array, const char* name, kola_type type, std::int64_t size);

template <class Scalar>
InputValues<Scalar> as_values(const kola_array& array) {
  return {static_cast<const Scalar*>(array.data), static_cast<std::size_t>(array.size)};
}

/// A caller's indices, counted from 0: in place, or in a copy on the device.
class ZeroBased {
 public:
  ZeroBased() = default;

  static ZeroBased indices(const Context& context, const kola_array& array, const char* name, int base);

  /// The offsets of this rank's `rows` among its `entries`. Faults are named in the caller's own numbers.
  static ZeroBased offsets(const Partition& rows, const kola_array& array, std::int64_t entries, int base);

  const InputIndices& get() const { return indices_; }

 private:
  template <class T>
  void subtract_one(const Context& context, detail::Array<T>& copy);

  InputIndices indices_{static_cast<const int*>(nullptr), 0};
  detail::Array<GlobalIndex> index_copy_;
  detail::Array<Offset> offset_copy_;
};

}  // namespace kola::c
