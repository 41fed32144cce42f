// Block relaxation over fields. With Mᵢ near Aᵢᵢ⁻¹, each block takes
//
//   zᵢ = Mᵢ (rᵢ − Σⱼ Aᵢⱼ zⱼ),
//
// over no j for Jacobi, and over the blocks before it for Gauss-Seidel. The symmetric form then goes back.
#include <deque>

#include "base/instantiate.hpp"
#include "block/descriptor.hpp"
#include "block/field_blocks.hpp"
#include "block/schur.hpp"
#include "precondition/matrix_preconditioner.hpp"

namespace kola::detail {
namespace {

template <class Scalar>
using MakeBlock = std::function<LinearOperator<Scalar>(int block, const SparseMatrix<Scalar>&)>;

template <class SetUp>
auto within_block(int block, const SetUp& set_up) {
  try {
    return set_up();
  } catch (const SetupError& error) {
    throw SetupError(prefixed(join("in the field split, counting the rows of block ", block, " alone: "), error));
  }
}

template <class Scalar>
struct SplitBlock {
  struct Coupling {
    std::size_t other;
    Submatrix<Scalar> matrix;
  };

  SplitBlock(const Matrix<Scalar>& whole, int own_number, Subset own_rows)
      : number(own_number),
        rows(std::move(own_rows)),
        matrix(whole, rows, rows),
        load(WorkVector<Scalar>::on_all_ranks(rows.partition)),
        answer(WorkVector<Scalar>::on_all_ranks(rows.partition)) {}

  void gather(const Scalar* r) {
    const Index* picks = rows.picks.data();
    Scalar* own = load.data();
    for_each(
        load.context(), "kola::Split::gather", load.locally_owned_size(),
        KOLA_LAMBDA(Index i) { own[i] = r[picks[i]]; });
  }

  void scatter(Scalar* z) {
    const Index* picks = rows.picks.data();
    const Scalar* own = answer.data();
    for_each(
        load.context(), "kola::Split::scatter", load.locally_owned_size(),
        KOLA_LAMBDA(Index i) { z[picks[i]] = own[i]; });
  }

  int number;  ///< In the options, which also count blocks that have no free rows.
  Subset rows;
  Submatrix<Scalar> matrix;
  std::vector<Coupling> couplings;  ///< Those that the form keeps.
  SharedInverse<Scalar> inverse;
  WorkVector<Scalar> load, answer;
};

template <class Scalar>
class Split final : public MatrixPreconditioner<Scalar> {
 public:
  Split(const SparseMatrix<Scalar>& A, const FieldBlocks<Scalar>& fields, SplitForm form, const MakeBlock<Scalar>& make)
      : MatrixPreconditioner<Scalar>(A, "split", "the field split"), goes_back_(form == SplitForm::symmetric) {
    const Matrix<Scalar>& whole = this->matrix();
    for (int i = 0; i < fields.count; ++i) {
      Subset rows = Subset::marked(whole.range(), fields.of_rows->data(), static_cast<std::uint8_t>(i));
      if (rows.partition.size() > 0) blocks_.emplace_back(whole, i, std::move(rows));
    }
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
      SplitBlock<Scalar>& block = blocks_[i];
      const std::size_t end = goes_back_ ? blocks_.size() : form == SplitForm::gauss_seidel ? i : 0;
      for (std::size_t j = 0; j < end; ++j)
        if (j != i) block.couplings.push_back({j, {whole, block.rows, blocks_[j].rows}});
      block.matrix->hints() = fields.hints.restricted_to(block.rows, {}, block.matrix->rows());
      block.inverse =
          as_preconditioner(within_block(block.number, [&] { return make(block.number, block.matrix.shared()); }));
    }
    this->refresh();
  }

  bool can_replay() const override {
    return std::all_of(blocks_.begin(), blocks_.end(), [](const auto& block) { return block.inverse->can_replay(); });
  }

  bool is_narrowed() const override {
    return std::any_of(blocks_.begin(), blocks_.end(), [](const auto& block) { return block.inverse->is_narrowed(); });
  }

  ApproximateInverse<Scalar>* core() override { return blocks_.front().inverse.get(); }

  Work work() override {
    const auto entries = static_cast<double>(this->matrix().entries());
    const double to_extract = entries * static_cast<double>(blocks_.size());
    Work sum{entries / 2, to_extract, 2 * to_extract};
    for (const SplitBlock<Scalar>& block : blocks_) {
      const Work own = block.inverse->work();
      sum = {sum.apply + (goes_back_ ? 2 : 1) * own.apply, sum.refresh + own.refresh, sum.rebuild + own.rebuild};
    }
    return sum;
  }

  void add_notes(std::vector<std::string>& notes) override {
    for (const SplitBlock<Scalar>& block : blocks_) {
      notes.push_back(
          join("Block ", block.number, " has ", block.load.size(), " rows, under ", block.inverse->name(), "."));
      block.inverse->add_notes(notes);
    }
  }

  void apply(Vector<Scalar>& dst, const Vector<Scalar>& src, const Dots<Scalar>& dots) override {
    for (SplitBlock<Scalar>& block : blocks_) block.gather(src.data());
    for (std::size_t i = 0; i < blocks_.size(); ++i) relax(i, /*is_forward=*/true);
    for (std::size_t i = blocks_.size() - 1; goes_back_ && i > 0; --i) relax(i - 1, /*is_forward=*/false);
    for (SplitBlock<Scalar>& block : blocks_) block.scatter(dst.data());
    VectorKernels<Scalar>(this->range()).take_dots(dst.data(), dots);
  }

 private:
  void relax(std::size_t i, bool is_forward) {
    SplitBlock<Scalar>& block = blocks_[i];
    for (const auto& [other, matrix] : block.couplings)
      if ((other < i) == is_forward) matrix->apply_and_add(block.load, block.load, -1, blocks_[other].answer);
    block.inverse->apply(block.answer, block.load, {});
  }

  void update(Matrix<Scalar>& whole) override {
    if (std::exchange(is_new_, false)) return;
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
      blocks_[i].matrix.update(whole);
      for (auto& coupling : blocks_[i].couplings) coupling.matrix.update(whole);
      within_block(blocks_[i].number, [&] { blocks_[i].inverse->refresh(); });
    }
  }

  void prepare_parts() override {
    for (SplitBlock<Scalar>& block : blocks_) {
      block.inverse->prepare();
      for (auto& coupling : block.couplings) coupling.matrix->prepare();
    }
  }

  bool goes_back_;
  std::deque<SplitBlock<Scalar>> blocks_;
  bool is_new_ = true;  ///< Whether the blocks have only just been set up.
};

}  // namespace

template <class Scalar>
LinearOperator<Scalar> SplitDescriptor::make(const SparseMatrix<Scalar>& A, const Options& options,
                                             const MakeInner<Scalar>& inner) {
  square_partition(A, "the field split");
  const FieldBlocks<Scalar> fields(*A.storage(), options.split.blocks);
  const int last_named = last_block_with_options(options.split);
  if (last_named >= fields.count)
    throw OptionError("there are options for split.", last_named, ", but the split has ", fields.count,
                      " blocks, counted from 0.");
  const MakeBlock<Scalar> make = [&](int block, const SparseMatrix<Scalar>& matrix) {
    return inner.with_options(matrix, options_of_block(options, block));
  };
  if (options.split.form != SplitForm::schur)
    return LinearOperator<Scalar>(std::make_shared<Split<Scalar>>(A, fields, options.split.form, make));

  if (fields.count != 2)
    throw OptionError("split.form=schur needs two blocks, but there are ", fields.count,
                      ". Join fields with split.blocks, as in 0+1,2, and split that block again.");
  const auto of_complement = [&](const SparseMatrix<Scalar>& model) { return make(1, model); };
  SchurParts<Scalar> parts{[&](const SparseMatrix<Scalar>& first) { return make(0, first); }, of_complement,
                           of_complement};
  parts.second_field = fields.of_rows;
  parts.hints = fields.hints;
  return LinearOperator<Scalar>(make_schur(A, parts, options.schur));
}

KOLA_INSTANTIATE_FACTORY(SplitDescriptor);

}  // namespace kola::detail
