#pragma once

#include "store/compaction/overlap.h"
#include "store/segment/whole_page.h"

namespace sibila::store {

/// Takes out of merged entries, in their order, what nobody will need again:
///
/// - the elements of a collection that has been cleared since, and the cells of dropped columns;
/// - the values of expired cells, whose stamps stay, since an expired cell still hides an older one;
/// - those stamps, and tombstones, once they are past the horizon and hide nothing outside the inputs.
class Pruner {
 public:
  Pruner(const Retention& retention, Overlap& overlap) : retention_(retention), overlap_(overlap) {}

  /// An element must come after its row's record, if that exists.
  Result<> prune(const Key& key, Record& record);
  /// Whether prune() would change none of its entries, and needs to see none.
  bool keeps_all_of(const WholePage& page) const {
    return !needs_places() && page.expiries.first > retention_.expired;
  }
  Result<bool> can_purge(const Fragment& fragment);

  /// A row's record may be the only one with the clustering values as they were written. If nothing else was
  /// left of it, this gives it once, when one of its elements has just been kept. Otherwise null.
  struct EmptyRow {
    Position key;
    Bytes originals;
  };
  const EmptyRow* take_empty_row() { return std::exchange(is_row_owed_, false) ? &row_ : nullptr; }

 private:
  struct Clear {
    schema::ColumnId column = 0;
    Timestamp timestamp = 0;
  };

  /// Whether what is kept of an entry depends on its row or on the schema.
  bool needs_places() const {
    const schema::Table* table = retention_.table.get();
    return table != nullptr && (table->has_multi_cell_columns || !table->dropped_columns.empty());
  }
  /// Gives whether the entry is an element.
  Result<bool> apply_clears(const Key& key, Record& record);
  Result<> forget_dead(const Key& key, Record& record);

  const Retention& retention_;
  Overlap& overlap_;
  /// The row of the last entry.
  EmptyRow row_;
  std::vector<Clear> clears_;
  bool is_row_left_out_ = false;
  bool is_row_owed_ = false;
};

}  // namespace sibila::store
