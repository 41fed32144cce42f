// A system's input on the device, where it lies before the clock of a setup starts.
#pragma once

#include <kola/algebra/sparse_matrix.hpp>
#include <kola/device/buffer.hpp>

#include "base/messages.hpp"
#include "cli/system.hpp"

namespace kola::cli {

template <class Scalar>
using HostVector = std::vector<std::conditional_t<is_complex<Scalar>, std::complex<double>, double>>;

template <class Scalar>
const HostVector<Scalar>& as(const HostValues& values) {
  return std::get<HostVector<Scalar>>(values);
}

template <class T, class Item>
void upload(Buffer<T>& buffer, const std::vector<Item>& items) {
  static_assert(sizeof(T) == sizeof(Item));
  buffer.resize(items.size());
  if (!items.empty()) detail::copy_bytes(buffer.context(), buffer.data(), items.data(), items.size() * sizeof(T));
}

/// The compressed rows of a whole matrix, on one rank.
template <class Scalar>
class AllRows {
 public:
  using scalar_type = Scalar;

  explicit AllRows(const System& system) : source_(upload(system)), values_(source_.values()) {}

  const Partition& range() const { return source_.range(); }

  SparseMatrix<Scalar> new_matrix() const {
    return SparseMatrix<Scalar>::wrap(source_.m(), source_.n(), source_.row_offsets(), source_.column_indices(),
                                      values_);
  }

 private:
  static SparseMatrix<Scalar> upload(const System& system) {
    if (const auto* file = std::get_if<CoordinateMatrix>(&system.matrix))
      return SparseMatrix<Scalar>::from_coo(file->m, file->n, file->rows, file->columns, as<Scalar>(file->values));
    const auto& rows = std::get<CompressedMatrix>(system.matrix);
    return SparseMatrix<Scalar>(rows.m, rows.n, rows.offsets, rows.columns, as<Scalar>(rows.values));
  }

  SparseMatrix<Scalar> source_;
  View<Scalar> values_;
};

/// This rank's compressed rows, with global columns.
template <class Scalar>
class OwnedRows {
 public:
  using scalar_type = Scalar;

  OwnedRows(const CompressedMatrix& rows, const Context& context)
      : range_(Partition::from_owned_size(rows.owned_rows(), context)),
        domain_(Partition::from_owned_size(rows.owned_columns, context)),
        offsets_(0, context, "kola::cli::offsets"),
        columns_(0, context, "kola::cli::columns"),
        values_(0, context, "kola::cli::values") {
    detail::collectively(context.communicator(), [&] {
      upload(offsets_, rows.offsets);
      upload(columns_, rows.columns);
      upload(values_, as<Scalar>(rows.values));
      context.fence();
    });
  }

  const Partition& range() const { return range_; }

  SparseMatrix<Scalar> new_matrix() const {
    return SparseMatrix<Scalar>(range_, domain_, offsets_.view(), columns_.view(), values_.view());
  }

 private:
  Partition range_;
  Partition domain_;
  Buffer<Offset> offsets_;
  Buffer<Index> columns_;
  Buffer<Scalar> values_;
};

/// This rank's part of the hints that the system has. All is collective.
template <class Scalar>
class MultigridInput {
 public:
  MultigridInput(const System& system, const Partition& rows)
      : dimension_(points_of(system).width),
        coordinates_(0, rows.context(), "kola::cli::coordinates"),
        fields_(as<double>(system.fields.values).begin(), as<double>(system.fields.values).end()) {
    detail::collectively(rows.communicator(), [&] {
      upload(coordinates_, as<double>(points_of(system).values));
      rows.context().fence();
    });
    const std::size_t count = system.near_nullspace.width;
    vectors_.reserve(count);
    for (std::size_t c = 0; c < count; ++c) {
      const HostVector<Scalar>& table = as<Scalar>(system.near_nullspace.values);
      HostVector<Scalar> column(rows.locally_owned_size());
      for (std::size_t row = 0; row < column.size(); ++row) column[row] = table[row * count + c];
      vectors_.emplace_back(rows, column);
    }
    curl_ = matrix_of(system.curl, rows);
    gradient_ = matrix_of(system.gradient, curl_ ? curl_->domain() : rows);
  }

  void give_to(SparseMatrix<Scalar>& matrix) const {
    if (curl_) {
      matrix.set_curl(*curl_, *gradient_, coordinates_.view());
    } else if (gradient_) {
      matrix.set_gradient(*gradient_, coordinates_.view(), dimension_);
    } else if (dimension_ > 0) {
      matrix.set_coordinates(coordinates_.view(), dimension_);
    }
    if (!vectors_.empty()) matrix.set_near_nullspace(vectors_);
    matrix.set_fields(fields_);
  }

 private:
  static const NodeTable& points_of(const System& system) {
    return system.vertices.width > 0 ? system.vertices : system.coordinates;
  }

  static std::optional<SparseMatrix<Scalar>> matrix_of(const Incidence& incidence, const Partition& rows) {
    const CoordinateMatrix& entries = incidence.entries;
    if (entries.n == 0) return std::nullopt;
    return SparseMatrix<Scalar>::from_coo(rows, Partition::from_owned_size(incidence.owned_columns, rows.context()),
                                          entries.rows, entries.columns, as<Scalar>(entries.values));
  }

  int dimension_;
  Buffer<double> coordinates_;
  std::vector<int> fields_;
  std::vector<Vector<Scalar>> vectors_;
  std::optional<SparseMatrix<Scalar>> gradient_, curl_;
};

}  // namespace kola::cli
