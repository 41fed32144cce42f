#include "block/options.hpp"

#include <algorithm>
#include <kola/algebra/matrix_options.hpp>
#include <set>

namespace kola {
namespace detail {
namespace {

using Blocks = std::vector<std::vector<int>>;

/// Without sign or leading zeros, so that each has one spelling.
std::optional<int> parse_field(std::string_view text) {
  const std::optional<int> number = integers(0, most_fields - 1).parse(text);
  return number && std::to_string(*number) == text ? number : std::nullopt;
}

std::optional<Blocks> parse_blocks(std::string_view text) {
  if (text == "auto") return Blocks();
  Blocks blocks(1);
  std::set<int> named;
  for (std::size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
    end = text.find_first_of("+,", start);
    const std::optional<int> field = parse_field(text.substr(start, end - start));
    if (!field || !named.insert(*field).second) return std::nullopt;
    blocks.back().push_back(*field);
    if (end != std::string_view::npos && text[end] == ',') blocks.emplace_back();
  }
  return blocks;
}

std::string format_blocks(const Blocks& blocks) {
  std::string text;
  for (const std::vector<int>& block : blocks) {
    text += ',';
    for (std::size_t i = 0; i < block.size(); ++i) text += join(i > 0 ? "+" : "", block[i]);
  }
  return blocks.empty() ? "auto" : text.substr(1);
}

BlockKey block_key_of(const std::string& key) {
  const std::optional<BlockKey> parts = BlockKey::of(key);
  if (!parts) throw OptionError("'", key, "' is no option of a block. Those start as split.0. does.");
  return *parts;
}

}  // namespace

std::optional<BlockKey> BlockKey::of(std::string_view key) {
  constexpr std::string_view start = "split.";
  const std::size_t dot = key.find('.', start.size());
  if (key.substr(0, start.size()) != start || dot == std::string_view::npos) return std::nullopt;
  const std::optional<int> block = parse_field(key.substr(start.size(), dot - start.size()));
  return block ? std::optional(BlockKey{*block, key.substr(dot + 1)}) : std::nullopt;
}

Options options_of_block(const Options& options, int block) {
  Options own;
  own.precision = options.precision;
  for (const auto& [key, value] : options.split.of_blocks)
    if (const BlockKey parts = block_key_of(key); parts.block == block) own.set(parts.inner, value);
  return own;
}

int last_block_with_options(const SplitOptions& options) {
  int last = -1;
  for (const auto& setting : options.of_blocks) last = std::max(last, block_key_of(setting.first).block);
  return last;
}

}  // namespace detail

using namespace detail;

OptionList list_options(SchurOptions& options) {
  const auto forms = choices<BlockForm>(
      {{"auto", BlockForm::automatic}, {"diagonal", BlockForm::diagonal}, {"triangular", BlockForm::triangular}});
  const auto models = choices<SchurComplement>({{"auto", SchurComplement::automatic},
                                                {"mass", SchurComplement::mass},
                                                {"laplacian", SchurComplement::laplacian}});
  return {
      {"schur.form", options.form, forms, "The blocks that are kept; auto is diagonal for MINRES only"},
      {"schur.complement", options.complement, models, "What stands in for it; auto blends both, and sees convection"}};
}

OptionList list_options(SplitOptions& options) {
  const auto forms = choices<SplitForm>({{"jacobi", SplitForm::jacobi},
                                         {"gauss_seidel", SplitForm::gauss_seidel},
                                         {"symmetric", SplitForm::symmetric},
                                         {"schur", SplitForm::schur}});
  return {{"split.form", options.form, forms, "How the blocks are combined; split.N.KEY is an option of block N"},
          {"split.blocks", options.blocks,
           Domain<Blocks>{"auto|each field once, as in 0+1+2,3", parse_blocks, format_blocks},
           "The fields of each block; auto is one block for each"}};
}

}  // namespace kola
