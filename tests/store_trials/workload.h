#pragma once

#include <map>
#include <vector>

#include "store/store.h"
#include "store_trials/dice.h"

namespace sibila::store::trials {

/// A table of keys and values.
inline constexpr TableId kEntriesTable = 1;
/// Every batch puts its own number under this key, so a store tells which batch it holds last.
inline constexpr BytesView kLastBatchKey = "last batch";

inline constexpr schema::ColumnId kCounterColumn = 5;
inline constexpr schema::ColumnId kCollectionColumn = 6;

/// Where a table's entries may be. Its few keys make writes meet.
struct Shape {
  Bytes partition(std::size_t number) const;
  Key key_of(BytesView partition) const { return schema ? hashed_key(partition) : ordered_key(partition); }
  Bytes row(std::size_t number) const;

  TableId id = 0;
  /// Null for a table like an index, which has neither statics nor collections.
  schema::TablePtr schema;
  std::size_t partitions = 0;
  std::size_t rows = 0;
  /// What all its keys start with.
  Bytes prefix;
  /// One write in this many has a TTL.
  std::size_t writes_for_each_ttl = 0;
  /// Without these two, readers have shorter ways.
  bool has_originals = false;
  bool has_deletions = false;
};

/// So small that a few rows give deep trees, large values, many runs, and compactions in several steps.
Limits random_limits(Dice& dice);

/// None or one, which starts and ends at partitions of the table.
std::vector<model::TokenRange> random_ranges(const Shape& shape, Dice& dice);

/// Random batches, and the time that passes between them. Write times collide and come out of order, but none
/// is at or below that of something that may have been purged: so purging must never change what a reader
/// sees.
class Workload {
 public:
  explicit Workload(std::uint64_t seed);

  Batch next_batch();
  std::uint64_t batches() const { return batches_; }
  void pass_time();
  /// Puts an empty table in the place of one.
  void drop_table();

  const Clock& clock() const { return clock_; }
  const std::vector<Shape>& shapes() const { return shapes_; }
  Seconds purge_before() const;
  /// It refers to the workload.
  RetentionOf retention() const;

 private:
  Shape new_shape(bool has_schema);
  model::Stamp new_stamp(bool expires);
  model::Stamp new_tombstone();
  Bytes new_value(schema::ColumnId column, std::size_t row);
  void note_death(const model::Stamp& stamp);

  void add_row(Batch& batch, const Shape& shape, BytesView suffix, std::size_t row);
  void add_elements(Batch& batch, const Shape& shape, const Bytes& place);
  void add_deletion(Batch& batch, BytesView start, BytesView end);
  void add_change(Batch& batch, const Shape& shape);

  Dice dice_;
  ManualClock clock_;
  /// How long the dead are kept. Without it, for ever.
  std::optional<Seconds> grace_;
  /// How far a write time may lie in the past.
  Timestamp disorder_ = 0;
  Timestamp newest_write_ = 0;
  /// The greatest write time of all that dies in each second.
  std::map<Seconds, Timestamp> deaths_;
  /// The greatest of those that may have been purged.
  Timestamp purged_through_ = 0;
  std::vector<Shape> shapes_;
  TableId next_table_ = kEntriesTable + 1;
  std::uint64_t batches_ = 0;
};

}  // namespace sibila::store::trials
