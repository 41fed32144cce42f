#include "block/options.hpp"

namespace kola {

detail::OptionList list_options(SchurOptions& options) {
  const auto forms = detail::choices<BlockForm>(
      {{"auto", BlockForm::automatic}, {"diagonal", BlockForm::diagonal}, {"triangular", BlockForm::triangular}});
  return {{"schur.form", options.form, forms, "The blocks that are kept; auto is diagonal for MINRES only"}};
}

}  // namespace kola
