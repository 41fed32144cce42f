#pragma once

#include <string>

#include "cli/device.hpp"

namespace kola::cli {

/// Scripts depend on the keys of these objects. A number that is not finite becomes null.
std::string to_json(const MatrixFacts& facts);
std::string to_json(const Solution& solution);

/// `bytes`, with U+FFFD in place of whatever is not UTF-8.
std::string valid_utf8(const std::string& bytes);

}  // namespace kola::cli
