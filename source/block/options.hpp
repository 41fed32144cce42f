#pragma once

#include <kola/solver/options.hpp>

#include "base/option_table.hpp"

namespace kola {

detail::OptionList list_options(SchurOptions& options);
detail::OptionList list_options(SplitOptions& options);

namespace detail {

/// A key of the form split.N.inner.
struct BlockKey {
  static std::optional<BlockKey> of(std::string_view key);

  int block;
  std::string_view inner;
};

/// The defaults but for the precision, with the settings for that block. @throws OptionError
Options options_of_block(const Options& options, int block);

/// −1 if none has any.
int last_block_with_options(const SplitOptions& options);

}  // namespace detail
}  // namespace kola
