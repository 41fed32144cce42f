#pragma once

#include <kola/base/index.hpp>
#include <locale>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace kola {

/// A zero-based row, column or entry number in a message, which Error::one_based() renumbers.
struct Position {
  GlobalIndex index;
};

namespace detail {

/// Streams `parts` into one string, with each Position counted from `base`.
template <class... Parts>
std::string join_from(int base, const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  const auto append = [&text, base](const auto& part) {
    if constexpr (std::is_same_v<decltype(part), const Position&>) {
      text << part.index + base;
    } else {
      text << part;
    }
  };
  (append(parts), ...);
  return text.str();
}

template <class... Parts>
std::string join(const Parts&... parts) {
  return join_from(0, parts...);
}

/// One message, with rows and columns counted from 0 and from 1.
struct Wordings {
  std::string from_zero;
  std::string from_one;
};

}  // namespace detail

/// The base of all that Kola throws. A message names the cause, the place and what to try.
class Error : public std::runtime_error {
 public:
  /// Streams `parts` into the message.
  template <class... Parts>
  explicit Error(const char* first, const Parts&... parts)
      : Error(detail::Wordings{detail::join_from(0, first, parts...), detail::join_from(1, first, parts...)}) {}

  explicit Error(const detail::Wordings& message)
      : std::runtime_error(message.from_zero), one_based_(std::make_shared<std::string>(message.from_one)) {}

  /// what(), for readers who count rows and columns from 1, as Matrix Market and Fortran do.
  const char* one_based() const noexcept { return one_based_->c_str(); }

 private:
  std::shared_ptr<const std::string> one_based_;  // shared, so that copying an exception cannot throw
};

namespace detail {

/// The message of `error`, after some words.
inline Wordings prefixed(const std::string& words, const Error& error) {
  return {words + error.what(), words + error.one_based()};
}

}  // namespace detail

/// Data that describes no valid matrix, vector or problem.
class InputError : public Error {
 public:
  using Error::Error;
};

/// A call that breaks the interface's rules, such as sizes that differ or aliased arguments.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// An unknown option, or a value outside an option's range.
class OptionError : public Error {
 public:
  using Error::Error;
};

/// A file that cannot be opened, understood or written.
class FileError : public Error {
 public:
  using Error::Error;
};

/// A valid matrix for which the chosen preconditioner does not exist.
class SetupError : public Error {
 public:
  using Error::Error;
};

/// A failure that the device's runtime or a vendor library reported.
class DeviceError : public Error {
 public:
  using Error::Error;
};

/// Memory ran out. Objects that existed before the call are intact.
class OutOfMemory : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

}  // namespace kola
