#pragma once

#include <memory>
#include <vector>

#include "model/row_view.h"
#include "replica/deletion_list.h"
#include "replica/record.h"

namespace sibila::replica {

/// Turns the stored records of one row into its live cells. Its buffers serve row after row.
class RowLoader {
 public:
  RowLoader(const schema::Table& table, Seconds now) : table_(table), now_(now) {}

  /// Starts on the row whose place `suffix` starts with, and returns that place.
  Result<BytesView> begin(BytesView suffix, const DeletionList& unswept);
  /// Takes the row's next record. Without `copy`, `value` must last as long as the cells.
  Result<> add(BytesView suffix, BytesView value, bool copy);
  /// Whether the row is live. `backwards` says that its records came last to first.
  bool finish(bool backwards);

  BytesView place() const { return place_; }
  bool has_row_record() const { return has_row_record_; }
  std::span<const BytesView> clustering_values() const { return clustering_; }
  std::span<const model::CellView> cells() const { return cells_; }
  /// How many of the row's records had nothing live.
  std::size_t dead_records() const { return dead_records_; }

 private:
  /// A dead cell of the row's record, which hides the column's elements up to that write time.
  struct Clearing {
    schema::ColumnId column = 0;
    Timestamp timestamp = 0;
  };

  Bytes& scratch();
  BytesView total_of(BytesView shards);
  void merge_elements(bool backwards);
  Result<> add_element(BytesView key, BytesView value);

  const schema::Table& table_;
  const Seconds now_;
  Bytes place_;
  Timestamp deleted_at_ = kNoTimestamp;
  std::vector<Bytes> decoded_clustering_;
  std::vector<BytesView> clustering_;
  Record element_;
  std::vector<model::CellView> cells_;
  std::vector<model::CellView> elements_;
  std::vector<Clearing> cleared_;
  bool is_marked_ = false;
  std::size_t dead_records_ = 0;
  bool has_row_record_ = false;
  std::vector<std::unique_ptr<Bytes>> scratch_;
  std::size_t scratch_used_ = 0;
};

}  // namespace sibila::replica
