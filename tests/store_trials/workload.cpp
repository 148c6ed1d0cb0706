#include "store_trials/workload.h"

#include "store/counter.h"
#include "store/place.h"

namespace sibila::store::trials {
namespace {

constexpr Timestamp kStart = 1'700'000'000 * kMicrosPerSecond;
constexpr schema::ColumnId kFirstValueColumn = 2;
/// It is of the values, and the schema has dropped its earliest cells.
constexpr schema::ColumnId kDroppedColumn = 4;

schema::TablePtr new_schema() {
  using schema::ColumnKind;
  const types::TypePtr& blob = types::native(types::TypeKind::kBlob);
  schema::Table table;
  table.add_column({.name = "k", .type = blob, .kind = ColumnKind::kPartitionKey});
  table.add_column({.name = "c", .type = blob, .kind = ColumnKind::kClustering});
  for (const char* name : {"v2", "v3", "v4"}) table.add_column({.name = name, .type = blob});
  table.add_column({.name = "v5", .type = types::native(types::TypeKind::kCounter)});
  table.add_column({.name = "v6", .type = types::map_of(blob, blob, false)});
  table.dropped_columns = {{.name = "v4", .type = blob, .dropped_at = kStart + 50, .id = kDroppedColumn}};
  table.arrange_columns();
  SIBILA_CHECK(table.find_column("v6")->id == kCollectionColumn);
  return std::make_shared<const schema::Table>(std::move(table));
}

}  // namespace

Bytes Shape::partition(std::size_t number) const {
  return prefix + std::to_string(number);
}

Bytes Shape::row(std::size_t number) const {
  const Bytes clustering = prefix + big_endian(static_cast<std::uint16_t>(number));
  if (!schema) return number == 0 ? Bytes() : clustering;
  Bytes place(1, kRowTag);
  types::append_key(place, *schema->clustering()[0].type, clustering, false);
  return place;
}

Limits random_limits(Dice& dice) {
  const auto size = [&](std::initializer_list<std::size_t> choices) { return dice.among(choices); };
  return {.memtable = size({2 << 10, 8 << 10, 32 << 10, 256 << 10}),
          .cache = size({0, 256 << 10, 8 << 20}),
          .least_segment = size({256, 2 << 10, 16 << 10}),
          .least_tier = size({128, 1 << 10, 16 << 10}),
          .pages = {.entries = size({2, 3, 8, 70, 512}),
                    .long_bytes = size({64, 1 << 10, 16 << 10}),
                    .entries_of_large_partition = size({2, 6, 64}),
                    .large_value = size({40, 200, 8 << 10}),
                    .children = size({3, 4, 20, 128}),
                    .partitions_in_filter = size({2, 4096})}};
}

std::vector<model::TokenRange> random_ranges(const Shape& shape, Dice& dice) {
  if (dice.one_in(2)) return {};
  const ring::Token one = shape.key_of(shape.partition(dice.below(shape.partitions))).token;
  const ring::Token other = shape.key_of(shape.partition(dice.below(shape.partitions))).token;
  return {{std::min(one, other), std::max(one, other)}};
}

Workload::Workload(std::uint64_t seed) : dice_(seed), clock_(kStart), newest_write_(kStart) {
  if (!dice_.one_in(4)) grace_ = dice_.among<Seconds>({0, 0, 2, 10});
  disorder_ = dice_.among<Timestamp>({0, 3, 40, 2000});
  for (const bool has_schema : {true, true, false}) shapes_.push_back(new_shape(has_schema));
}

Shape Workload::new_shape(bool has_schema) {
  const auto partitions = dice_.among<std::size_t>({1, 3, 12, 150});
  return {.id = next_table_++,
          .schema = has_schema ? new_schema() : nullptr,
          .partitions = partitions,
          .rows = std::max<std::size_t>(dice_.among<std::size_t>({30, 150, 600}) / partitions, 1),
          // Eight bytes give ordered keys one token, and 32 fill a segment's bounds.
          .prefix = Bytes(dice_.among<std::size_t>({0, 0, 7, 8, 30, 40}), 'p'),
          .writes_for_each_ttl = dice_.among<std::size_t>({1, 2, 10, SIZE_MAX}),
          .has_originals = dice_.one_in(2),
          .has_deletions = !dice_.one_in(4)};
}

void Workload::drop_table() {
  Shape& shape = shapes_[dice_.below(shapes_.size())];
  shape = new_shape(shape.schema != nullptr);
}

Seconds Workload::purge_before() const {
  return grace_ ? clock_.now_seconds() - *grace_ : kNeverLive;
}

RetentionOf Workload::retention() const {
  return [this](TableId table) -> std::optional<Retention> {
    const Seconds now = clock_.now_seconds();
    if (table == kEntriesTable) return Retention{.expired = now, .purge_before = now};
    const auto shape = std::ranges::find(shapes_, table, &Shape::id);
    if (shape == shapes_.end()) return std::nullopt;
    return Retention{.table = shape->schema, .expired = now, .purge_before = purge_before()};
  };
}

void Workload::pass_time() {
  clock_.advance(std::chrono::seconds(dice_.one_in(12) ? 100 : dice_.between(1, 3)));
  while (!deaths_.empty() && deaths_.begin()->first < purge_before()) {
    purged_through_ = std::max(purged_through_, deaths_.begin()->second);
    deaths_.erase(deaths_.begin());
  }
}

void Workload::note_death(const model::Stamp& stamp) {
  Timestamp& greatest = deaths_[stamp.death()];
  greatest = std::max(greatest, stamp.timestamp);
}

model::Stamp Workload::new_stamp(bool expires) {
  newest_write_ += dice_.between(0, 1);
  model::Stamp stamp{.timestamp = std::max(newest_write_ - dice_.between(0, disorder_), purged_through_ + 1)};
  if (!expires) return stamp;
  stamp.ttl = dice_.among({1, 2, 5, 30});
  stamp.expires_at = clock_.now_seconds() + stamp.ttl;
  if (dice_.one_in(20)) stamp.purge_delay = 7;
  note_death(stamp);
  return stamp;
}

model::Stamp Workload::new_tombstone() {
  const model::Stamp stamp{.timestamp = new_stamp(false).timestamp, .expires_at = clock_.now_seconds()};
  note_death(stamp);
  return stamp;
}

Bytes Workload::new_value(schema::ColumnId column, std::size_t row) {
  if (dice_.one_in(25)) return dice_.one_in(2) ? dice_.bytes(dice_.below(300)) : Bytes(dice_.below(300), 'v');
  if (column == kFirstValueColumn) return big_endian(row * 300 + dice_.below(3));
  if (column == kDroppedColumn) return dice_.among<const char*>({"", "rain", "sunshine"});
  return big_endian(std::bit_cast<std::int64_t>(static_cast<double>(dice_.between(-50, 400)) / 10));
}

void Workload::add_row(Batch& batch, const Shape& shape, BytesView suffix, std::size_t row) {
  const model::Stamp stamp = new_stamp(dice_.one_in(shape.writes_for_each_ttl));
  Record record{.originals = shape.has_originals && row % 7 == 3 ? "as written" : ""};
  if (!dice_.one_in(3)) record.marker = stamp;
  for (schema::ColumnId column = kFirstValueColumn; column <= kDroppedColumn; ++column) {
    if (dice_.one_in(3)) continue;
    if (dice_.one_in(10)) {
      record.cells.push_back({column, Cell::Kind::kTombstone, new_tombstone()});
    } else {
      const model::Stamp own = dice_.one_in(10) ? new_stamp(dice_.one_in(shape.writes_for_each_ttl)) : stamp;
      record.cells.push_back({column, Cell::Kind::kValue, own, record.own(new_value(column, row))});
    }
  }
  if (shape.writes_for_each_ttl > 2 && dice_.one_in(5)) {
    const model::Stamp changed = new_stamp(false);
    const Bytes node(kShardIdSize, dice_.among({'a', 'b', 'c'}));
    const BytesView shard = record.own(increment_counter({}, node, dice_.between(-9, 9), changed.timestamp));
    record.cells.push_back(dice_.one_in(5) ? Cell{kCounterColumn, Cell::Kind::kTombstone, new_tombstone()}
                                           : Cell{kCounterColumn, Cell::Kind::kCounter, changed, shard});
  }
  if (!record.empty()) batch.add_record(suffix, record);
}

void Workload::add_elements(Batch& batch, const Shape& shape, const Bytes& place) {
  if (dice_.one_in(3))
    batch.add_record(place, {.cells = {{kCollectionColumn, Cell::Kind::kTombstone, new_tombstone()}}});
  const std::size_t first = dice_.below(8);
  const std::size_t end = first + dice_.below(dice_.one_in(5) ? 40 : 4);
  for (std::size_t element = first; element < end; ++element) {
    Bytes suffix = place + big_endian(kCollectionColumn);
    types::append_key(suffix, *shape.schema->clustering()[0].type, Bytes(1, static_cast<char>(element)),
                      false);
    const Bytes value = new_value(kFirstValueColumn, element);
    const Cell cell = dice_.one_in(6) ? Cell{kCollectionColumn, Cell::Kind::kTombstone, new_tombstone()}
                                      : Cell{kCollectionColumn, Cell::Kind::kValue,
                                             new_stamp(dice_.one_in(shape.writes_for_each_ttl)), value};
    batch.add_record(suffix, {.cells = {cell}});
  }
}

void Workload::add_deletion(Batch& batch, BytesView start, BytesView end) {
  const model::Stamp stamp = new_tombstone();
  batch.add_deletion(start, end, {stamp.timestamp, stamp.expires_at});
}

void Workload::add_change(Batch& batch, const Shape& shape) {
  const auto end_of = [&](std::size_t row) { return shape.row(row) + (shape.schema ? '\xFF' : '\0'); };
  const std::size_t first = dice_.below(shape.rows);
  // Long stretches of rows, and of their deletions, are what readers jump over.
  const std::size_t end = std::min(first + 1 + (dice_.one_in(6) ? dice_.below(80) : 0), shape.rows);
  const std::int64_t choice = dice_.between(shape.has_deletions ? 0 : 10, 39);
  if (choice < 1) {
    add_deletion(batch, "", "\xFE");
  } else if (choice < 4) {
    const std::size_t last = first + dice_.below(shape.rows / 2 + 1);
    add_deletion(batch, dice_.one_in(2) ? shape.row(first) : end_of(first), end_of(last));
  } else if (choice < 10) {
    for (std::size_t row = first; row < end; ++row) add_deletion(batch, shape.row(row), end_of(row));
  } else if (choice < 12 && shape.schema) {
    add_row(batch, shape, Bytes(1, kStaticTag), 0);
  } else if (choice < 18 && shape.schema) {
    add_elements(batch, shape, dice_.one_in(8) ? Bytes(1, kStaticTag) : shape.row(first - first % 7));
  } else {
    for (std::size_t row = first; row < end; ++row) add_row(batch, shape, shape.row(row), row);
  }
}

Batch Workload::next_batch() {
  Batch batch;
  for (std::size_t left = 1 + dice_.below(3); left > 0; --left) {
    // The first table gets most, so that one has many runs and another few.
    const Shape& shape = shapes_[dice_.one_in(2) ? 0 : dice_.below(shapes_.size())];
    batch.begin_partition(shape.id, shape.partition(dice_.below(shape.partitions)),
                          shape.schema ? Form::kHashed : Form::kOrdered);
    for (std::size_t changes = 1 + dice_.below(2); changes > 0; --changes) add_change(batch, shape);
    batch.end_partition();
  }
  while (dice_.one_in(2)) {
    const Bytes key = Bytes(dice_.one_in(2) ? 0 : 9, 'k') + std::to_string(dice_.below(12));
    if (dice_.one_in(3)) {
      batch.erase(kEntriesTable, key);
    } else {
      batch.put(kEntriesTable, key, new_value(kDroppedColumn, 0));
    }
  }
  batch.put(kEntriesTable, kLastBatchKey, big_endian(++batches_));
  batch.clock = static_cast<Timestamp>(batches_);
  return batch;
}

}  // namespace sibila::store::trials
