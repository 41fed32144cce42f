#include <algorithm>
#include <array>
#include <exception>
#include <kola/base/error.hpp>
#include <new>

#include "base/messages.hpp"

namespace kola::detail {
namespace {

struct ErrorClass {
  bool (*matches)(const std::exception*);
  void (*raise)(const Wordings&);
};

template <class Thrown, class Caught = Thrown>
constexpr ErrorClass error_class() {
  return {[](const std::exception* error) { return dynamic_cast<const Caught*>(error) != nullptr; },
          [](const Wordings& text) { throw Thrown(text); }};
}

/// Derived classes come before their bases, and the last takes all.
constexpr std::array<ErrorClass, 9> error_classes = {
    error_class<InputError>(),  error_class<UsageError>(),  error_class<OptionError>(),
    error_class<FileError>(),   error_class<SetupError>(),  error_class<OutOfMemory, std::bad_alloc>(),
    error_class<OutOfMemory>(), error_class<DeviceError>(), error_class<Error, std::exception>()};

/// The class's number, then both wordings, each ended by a zero.
std::string encode(const std::exception& error) {
  const auto found = std::find_if(error_classes.begin(), error_classes.end(),
                                  [&](const ErrorClass& kind) { return kind.matches(&error); });
  const auto* own = dynamic_cast<const Error*>(&error);
  return join(static_cast<char>(found - error_classes.begin()), error.what(), '\0',
              own != nullptr ? own->one_based() : error.what(), '\0');
}

struct LowestRank {
  int rank = INT32_MAX;
  void join(const LowestRank& other) { rank = std::min(rank, other.rank); }
};

}  // namespace

void collectively(const Communicator& ranks, const std::function<void()>& work) {
  if (ranks.size() == 1) return work();
  std::exception_ptr own;
  std::string description;
  try {
    work();
  } catch (const std::exception& error) {
    own = std::current_exception();
    description = encode(error);
  }
  const int failed = join_across(ranks, own ? LowestRank{ranks.rank()} : LowestRank()).rank;
  if (failed >= ranks.size()) return;
  broadcast(ranks, failed, description);
  if (own) std::rethrow_exception(own);

  const std::string from_zero = description.data() + 1;
  const std::string from_one = description.data() + from_zero.size() + 2;
  const std::string place = join("on rank ", failed, ": ");
  error_classes.at(description[0]).raise({place + from_zero, place + from_one});
}

}  // namespace kola::detail
