#pragma once

#include <memory>
#include <vector>

#include <boost/container/small_vector.hpp>

#include "model/row_view.h"
#include "store/record.h"

namespace sibila::replica {

/// Turns the records of one row into its live cells. Its buffers serve row after row.
class RowLoader {
 public:
  RowLoader(const schema::Table& table, Seconds now, bool shows_marker = false)
      : table_(table), now_(now), shows_marker_(shows_marker) {}

  /// Starts on the row whose place `suffix` starts with. Unless it `copies`, the row must have one record,
  /// and that must last as long as the cells.
  Result<> begin(BytesView suffix, bool copies);
  /// Likewise, for a suffix that is known to be a place.
  void begin_at(BytesView place, bool copies);
  /// Takes the row's own record, if it has one, and then its elements in their order. Deletions must have
  /// been applied. False if no reader at this time or later could see anything of it.
  Result<bool> add(BytesView suffix, const store::Record& record);
  /// Whether the last live element that it took is of that column.
  bool has_element_of(schema::ColumnId column) const {
    return !elements_.empty() && elements_.back().column == column;
  }
  /// Call it before cells(). Gives whether the row is live.
  bool finish() {
    if (!elements_.empty()) merge_elements();
    return is_marked_ || !cells_.empty();
  }

  BytesView place() const { return place_; }
  BytesView originals() const { return originals_; }
  std::span<const model::CellView> cells() const { return {cells_.data(), cells_.size()}; }

 private:
  /// A tombstone in the row's record, which hides the column's elements up to that write time.
  struct Clear {
    schema::ColumnId column = 0;
    Timestamp timestamp = 0;
  };

  Bytes& scratch();
  BytesView keep(BytesView bytes) { return copies_ && !bytes.empty() ? scratch().assign(bytes) : bytes; }
  void merge_elements();
  Result<bool> add_element(BytesView key, const store::Record& record);

  const schema::Table& table_;
  const Seconds now_;
  const bool shows_marker_;
  bool copies_ = false;
  Bytes place_;
  BytesView originals_;
  boost::container::small_vector<model::CellView, 8> cells_;
  std::vector<model::CellView> elements_;
  std::vector<Clear> clears_;
  bool is_marked_ = false;
  std::vector<std::unique_ptr<Bytes>> scratch_;
  std::size_t scratch_used_ = 0;
};

}  // namespace sibila::replica
