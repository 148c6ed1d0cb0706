#pragma once

#include "design/design.h"
#include "design/dump/dump_rows.h"
#include "types/type.h"

namespace sibila::design {

/// Turns the rows of a dump into those of base tables.
class RowEncoder {
 public:
  struct Row {
    const Table* base = nullptr;
    /// One for each of its columns, as the protocol frames them. A null is unset, and so writes no tombstone.
    Bytes values;
  };

  /// A row with a retention expires that long after `now`, which is in milliseconds.
  RowEncoder(const Design& design, std::int64_t now) : design_(design), now_(now) {}

  /// An error is the bare cause.
  Result<Row> encode(const DumpTarget& target, const DumpValues& values);

  /// How the rows so far differ from the dump's, a sentence each.
  const Names& differences() const { return differences_; }

 private:
  /// A column of the base table.
  struct Slot {
    const Column* column = nullptr;
    const SourceColumn* source = nullptr;
    types::TypePtr type;
    std::optional<std::size_t> place;  ///< Among the dump's values, if it is there.
  };

  Result<> turn_to(const DumpTarget& target);
  Result<std::optional<Bytes>> encode(const Slot& slot, const DumpValues& values);
  void note_cut_time(const Slot& slot);

  const Design& design_;
  std::int64_t now_;
  Names differences_;

  // Of the target at hand.
  DumpTarget target_;
  const Table* base_ = nullptr;
  std::size_t width_ = 0;
  std::vector<Slot> slots_;
  std::vector<const Column*> cut_columns_;
};

}  // namespace sibila::design
