#include "hypre_system.hpp"

#include <kola/base/error.hpp>
#include <numeric>

#include "teams.hpp"

namespace kola::benchmark {
namespace {

std::vector<HYPRE_BigInt> row_numbers(const gallery::Problem& part) {
  std::vector<HYPRE_BigInt> rows(part.rhs.size());
  std::iota(rows.begin(), rows.end(), static_cast<HYPRE_BigInt>(part.first_row));
  return rows;
}

HYPRE_BigInt last_row(const gallery::Problem& part) {
  return static_cast<HYPRE_BigInt>(part.first_row) + static_cast<HYPRE_BigInt>(part.rhs.size()) - 1;
}

HypreOwner<HYPRE_IJMatrix> assemble_matrix(const gallery::Problem& part, const std::vector<HYPRE_BigInt>& rows) {
  std::vector<HYPRE_Int> lengths(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) lengths[i] = part.offsets[i + 1] - part.offsets[i];
  const std::vector<HYPRE_BigInt> columns(part.columns.begin(), part.columns.end());

  HYPRE_IJMatrix matrix = nullptr;
  HYPRE_IJMatrixCreate(MPI_COMM_WORLD, part.first_row, last_row(part), part.first_row, last_row(part), &matrix);
  HYPRE_IJMatrixSetObjectType(matrix, HYPRE_PARCSR);
  HYPRE_IJMatrixSetRowSizes(matrix, lengths.data());
  HYPRE_IJMatrixInitialize(matrix);
  HYPRE_IJMatrixSetValues(matrix, static_cast<HYPRE_Int>(rows.size()), lengths.data(), rows.data(), columns.data(),
                          part.values.data());
  HYPRE_IJMatrixAssemble(matrix);
  return {matrix, HYPRE_IJMatrixDestroy};
}

/// A copy of b.
HypreOwner<HYPRE_IJVector> assemble_vector(const gallery::Problem& part, const std::vector<HYPRE_BigInt>& rows) {
  HYPRE_IJVector vector = nullptr;
  HYPRE_IJVectorCreate(MPI_COMM_WORLD, part.first_row, last_row(part), &vector);
  HYPRE_IJVectorSetObjectType(vector, HYPRE_PARCSR);
  HYPRE_IJVectorInitialize(vector);
  HYPRE_IJVectorSetValues(vector, static_cast<HYPRE_Int>(rows.size()), rows.data(), part.rhs.data());
  HYPRE_IJVectorAssemble(vector);
  return {vector, HYPRE_IJVectorDestroy};
}

template <class Object, class Handle>
Object object_of(const HypreOwner<Handle>& owner, HYPRE_Int (*get)(Handle, void**)) {
  void* object = nullptr;
  get(owner.get(), &object);
  return static_cast<Object>(object);
}

}  // namespace

HypreLibrary::HypreLibrary() {
  start_mpi();
  HYPRE_Init();
}

HypreLibrary::~HypreLibrary() { HYPRE_Finalize(); }

HypreSystem::HypreSystem(const gallery::Problem& part)
    : rows_(row_numbers(part)),
      matrix_(assemble_matrix(part, rows_)),
      rhs_(assemble_vector(part, rows_)),
      solution_(assemble_vector(part, rows_)) {
  // hypre gathers the errors of all calls in one flag.
  auto flag = static_cast<int>(HYPRE_GetError());
  MPI_Allreduce(MPI_IN_PLACE, &flag, 1, MPI_INT, MPI_BOR, MPI_COMM_WORLD);
  if (flag != 0) throw SetupError("hypre could not assemble the system (error flag ", flag, "). Try --kola-only.");
}

HYPRE_ParCSRMatrix HypreSystem::matrix() const {
  return object_of<HYPRE_ParCSRMatrix>(matrix_, HYPRE_IJMatrixGetObject);
}

HYPRE_ParVector HypreSystem::rhs() const { return object_of<HYPRE_ParVector>(rhs_, HYPRE_IJVectorGetObject); }

HYPRE_ParVector HypreSystem::solution() const { return object_of<HYPRE_ParVector>(solution_, HYPRE_IJVectorGetObject); }

void HypreSystem::copy_solution(double* to) const {
  HYPRE_IJVectorGetValues(solution_.get(), static_cast<HYPRE_Int>(rows_.size()), rows_.data(), to);
}

}  // namespace kola::benchmark
