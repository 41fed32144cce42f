#pragma once

#include "cli/first_rank.hpp"
#include "cli/system.hpp"

namespace kola::cli {

enum class RowOrder { of_file, by_metis };

/// Shares among the ranks a system that rank 0 has read whole. Node blocks stay together. All is collective.
class Distribution {
 public:
  /// Keeps the file's order where METIS cannot be used. Each of `group_sizes` that divides the matrix names
  /// runs of consecutive rows that stay together too.
  Distribution(const System& whole, const Communicator& ranks, RowOrder order,
               const std::vector<int>& group_sizes = {});

  bool renumbers() const { return renumbers_; }

  /// On rank 0, the file's number for a row.
  GlobalIndex file_row(GlobalIndex row) const { return file_rows_.empty() ? row : file_rows_[row]; }

  /// This rank's rows of `whole`.
  System distribute(const System& whole) const;

  /// On rank 0, the whole vector in the file's order.
  HostValues collect(HostValues part) const;

 private:
  CompressedMatrix send_matrix(const CompressedMatrix& whole) const;
  std::vector<HostValues> send_vectors(std::vector<HostValues> vectors) const;
  NodeTable send_table(const NodeTable& whole) const;

  Communicator ranks_;
  bool renumbers_ = false;

  // On rank 0 only.
  std::vector<Index> file_rows_;  // for each new number, if they differ
  Starts row_starts_;
  Starts column_starts_;
};

}  // namespace kola::cli
