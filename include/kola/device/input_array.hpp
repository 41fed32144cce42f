// Arguments that accept a caller's array wherever it lies: a std::vector, a braced list, a contiguous
// View, or a pointer and a size, on the host or the device. They refer to the array during one call.
// Without their default constructors, nvcc would turn the argument {} into a list of one zero.
#pragma once

#include <complex>
#include <cstddef>
#include <initializer_list>
#include <kola/base/scalar.hpp>
#include <kola/device/spaces.hpp>
#include <type_traits>
#include <vector>

namespace kola {

/// An array of `Scalar`, or of `std::complex<double>` in place of Complex.
template <class Scalar>
class InputValues {
  template <class T>
  using IfScalar =
      std::enable_if_t<std::is_same_v<std::remove_const_t<T>, Scalar> ||
                       (is_complex<Scalar> && std::is_same_v<std::remove_const_t<T>, std::complex<double>>)>;

 public:
  InputValues() = default;

  template <class T, class = IfScalar<T>>
  InputValues(const T* data, std::size_t size) : data_(data), size_(size) {}

  InputValues(std::initializer_list<Scalar> values) : InputValues(values.begin(), values.size()) {}

  template <class T, class Allocator, class = IfScalar<T>>
  InputValues(const std::vector<T, Allocator>& values) : InputValues(values.data(), values.size()) {}

  template <class T, class... Properties, class = IfScalar<T>>
  InputValues(const Kokkos::View<T*, Properties...>& values) : InputValues(values.data(), values.extent(0)) {
    static_assert(detail::is_plain_view<Kokkos::View<T*, Properties...>>, "copy a strided View into a contiguous one");
  }

  const void* data() const { return data_; }
  std::size_t size() const { return size_; }

 private:
  const void* data_ = nullptr;
  std::size_t size_ = 0;
};

/// An array of 32-bit or 64-bit integers, signed or not.
class InputIndices {
  template <class T>
  using IfIndex = std::enable_if_t<std::is_integral_v<T> && (sizeof(T) == 4 || sizeof(T) == 8)>;

 public:
  InputIndices() = default;

  template <class T, class = IfIndex<T>>
  InputIndices(const T* data, std::size_t size)
      : data_(data), size_(size), item_bytes_(sizeof(T)), is_signed_(std::is_signed_v<T>) {}

  InputIndices(std::initializer_list<int> indices) : InputIndices(indices.begin(), indices.size()) {}

  template <class T, class Allocator, class = IfIndex<T>>
  InputIndices(const std::vector<T, Allocator>& indices) : InputIndices(indices.data(), indices.size()) {}

  template <class T, class... Properties, class = IfIndex<T>>
  InputIndices(const Kokkos::View<T*, Properties...>& indices) : InputIndices(indices.data(), indices.extent(0)) {
    static_assert(detail::is_plain_view<Kokkos::View<T*, Properties...>>, "copy a strided View into a contiguous one");
  }

  const void* data() const { return data_; }
  std::size_t size() const { return size_; }
  std::size_t item_bytes() const { return item_bytes_; }
  bool is_signed() const { return is_signed_; }

 private:
  const void* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t item_bytes_ = sizeof(int);
  bool is_signed_ = true;
};

}  // namespace kola
