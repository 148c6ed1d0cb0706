#include "replica/changes/change_log.h"

#include "replica/sections.h"

namespace sibila::replica {
namespace {

constexpr store::TableId kChangeState = table_of(Section::kChangeState);
constexpr BytesView kHighestOffsetKey = "offset";
constexpr BytesView kTrimmedKey = "trimmed";
constexpr BytesView kKeptForKey = "kept for";

/// How far ahead readers reserve offsets. A node that is followed syncs this often for it.
constexpr Timestamp kReservation = kMicrosPerSecond;

void raise(std::atomic<Timestamp>& value, Timestamp least) {
  for (Timestamp seen = value; seen < least && !value.compare_exchange_weak(seen, least);) {
  }
}

/// The number is its write time too, so the highest wins in whatever order the batches are applied.
void raise_stored(store::Batch& batch, BytesView key, Timestamp least) {
  const Bytes value = big_endian(least);
  batch.begin_partition(kChangeState, key, store::Form::kOrdered);
  batch.add_record({}, {.cells = {{.stamp = {.timestamp = least}, .value = value}}});
  batch.end_partition();
}

Result<Timestamp> read_stored(store::Snapshot& snapshot, BytesView key, Timestamp if_absent) {
  const std::optional<Bytes> value = TRY(store::get_entry(snapshot, kChangeState, key));
  return value ? ByteReader(*value).take_big_endian<Timestamp>() : if_absent;
}

Timestamp in_micros(std::chrono::seconds time) {
  return time.count() * kMicrosPerSecond;
}

/// By their ids, which a TRUNCATE does not change.
std::map<Bytes, schema::TablePtr> tables_with_streams(const schema::Schema& schema) {
  std::map<Bytes, schema::TablePtr> tables;
  for (const auto& [keyspace_name, keyspace] : schema.keyspaces) {
    for (const auto& [name, table] : keyspace->tables) {
      if (has_change_stream(*table)) tables[table->id] = table;
    }
  }
  return tables;
}

}  // namespace

bool has_change_stream(const schema::Table& table) {
  return table.options.scalar("cdc") == "true";
}

Result<> ChangeLog::load(const Catalog& catalog, std::optional<std::chrono::seconds> kept_for) {
  store::Snapshot snapshot = store_.snapshot();
  trimmed_ = TRY(read_stored(snapshot, kTrimmedKey, 0));
  last_offset_ = std::max<Offset>(trimmed_, TRY(read_stored(snapshot, kHighestOffsetKey, 0)));
  const Timestamp last_kept_for = TRY(read_stored(snapshot, kKeptForKey, in_micros(kChangesKeptByDefault)));
  kept_for_ = kept_for ? in_micros(*kept_for) : last_kept_for;
  adopt(catalog);
  store::Batch batch;
  if (kept_for_ != last_kept_for && !streams_.empty())
    batch.put(kChangeState, kKeptForKey, big_endian(kept_for_));
  // Format 1 kept the option, and no log.
  for (const auto& [id, table] : tables_with_streams(*catalog.schema)) {
    if (TRY(read_extents(snapshot, id)).empty()) begin_log(batch, *table);
  }
  return batch.empty() ? Result<>() : store_.apply(batch);
}

Offset ChangeLog::next_offset() {
  raise(last_offset_, clock_.now() - 1);
  return ++last_offset_;
}

Result<> ChangeLog::add_changes(store::Batch& batch, BytesView patch, Provenance provenance) {
  store::Batch entries;
  Offset highest = 0;
  for (store::BatchReader reader(patch); !reader.rest().empty();) {
    const BytesView partition = reader.take_partition();
    const auto found = streams_.find(reader.table());
    if (found == streams_.end()) continue;
    const Stream& stream = found->second;
    const LogId log = provenance.kind == Provenance::Kind::kWrite ? stream.log : repairs_of(stream.log);
    TRY(split_into_changes(*stream.table, partition, [&](BytesView change) {
      highest = next_offset();
      add_entry(entries, log, highest, provenance.epoch, change);
    }));
  }
  batch.bytes += entries.bytes;
  if (highest > reserved_) raise_stored(batch, kHighestOffsetKey, highest);
  return {};
}

void ChangeLog::begin_log(store::Batch& batch, const schema::Table& table) {
  const Offset start = next_offset();
  put_extent(batch, table.id, {.log = own_log(table.id), .start = start});
  raise_stored(batch, kHighestOffsetKey, start);
  batch.put(kChangeState, kKeptForKey, big_endian(kept_for_));
}

Result<> ChangeLog::follow_schema(store::Batch& batch, const schema::Schema& next) {
  std::map<Bytes, schema::TablePtr> begun = tables_with_streams(next);
  store::Snapshot snapshot = store_.snapshot();
  for (const auto& [generation, stream] : streams_) {
    const Bytes& id = stream.table->id;
    const auto kept = begun.extract(id);
    if (kept.empty()) {
      for (const LogExtent& extent : TRY(read_extents(snapshot, id))) erase_extent(batch, id, extent.log);
    } else if (kept.mapped()->generation != generation) {
      const Offset offset = next_offset();
      add_entry(batch, stream.log, offset, 0, truncation_change(kept.mapped()->generation));
      raise_stored(batch, kHighestOffsetKey, offset);
    }
  }
  for (const auto& [id, table] : begun) begin_log(batch, *table);
  return {};
}

void ChangeLog::adopt(const Catalog& catalog) {
  streams_.clear();
  for (const auto& [id, table] : tables_with_streams(*catalog.schema))
    streams_[table->generation] = {table, own_log(id)};
}

void ChangeLog::await_end(Completion<Offset> done) {
  std::unique_lock lock(seal_mutex_);
  const Offset end = sealed_at_ ? *sealed_at_ : next_offset();
  lock.unlock();
  const Offset stored = reserved_;
  const Offset reserved = end <= stored ? stored : end + kReservation;
  auto await_jobs = [this, end, reserved, answer = std::move(done)](Result<> noted) mutable {
    if (!noted) return answer(Failure(std::move(noted).error()));
    writer_.await_jobs(Writer::Durability::kSynced,
                       [this, end, reserved, last = std::move(answer)](Result<> synced) mutable {
                         if (!synced) return last(Failure(std::move(synced).error()));
                         raise(reserved_, reserved);
                         last(end);
                       });
  };
  if (reserved == stored) return await_jobs({});
  const auto reserve = [reserved](Edit& edit) -> Result<> {
    raise_stored(edit.batch, kHighestOffsetKey, reserved);
    return {};
  };
  writer_.submit(reserve, Writer::Durability::kNone, std::move(await_jobs));
}

void ChangeLog::seal() {
  const std::lock_guard lock(seal_mutex_);
  if (!sealed_at_) sealed_at_ = next_offset();
}

void ChangeLog::unseal() {
  const std::lock_guard lock(seal_mutex_);
  sealed_at_.reset();
}

void ChangeLog::set_time(Seconds agreed) {
  agreed_time_ = std::max<Seconds>(agreed, 0) * kMicrosPerSecond;
  // Or a slow clock would log changes that are too old to be read.
  raise(last_offset_, agreed_time_);
}

Timestamp ChangeLog::time() const {
  const Timestamp agreed = agreed_time_;
  return agreed >= 0 ? agreed : clock_.now();
}

Offset ChangeLog::first_offset() const {
  return std::max<Offset>(trimmed_, time() - kept_for_);
}

Offset ChangeLog::oldest_offset() const {
  return std::max<Offset>(trimmed_, time() - kept_for_ - slack());
}

store::Retention ChangeLog::retention() const {
  const Seconds trimmed = trimmed_ / kMicrosPerSecond;
  return {.expired = trimmed, .purge_before = trimmed + 1};
}

bool ChangeLog::wants_trim() const {
  return oldest_offset() - trimmed_ >= std::max(slack(), kMicrosPerSecond);
}

// The store syncs its log before it commits a compaction, so this batch needs no sync of its own.
Result<> ChangeLog::trim() {
  const Offset oldest = oldest_offset();
  if (!wants_trim()) return {};
  raise(last_offset_, oldest);
  store::Batch batch;
  raise_stored(batch, kTrimmedKey, oldest);
  TRY(store_.apply(batch));
  raise(trimmed_, oldest);
  return {};
}

}  // namespace sibila::replica
