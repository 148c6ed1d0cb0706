#include "replica/write_time.h"

#include "base/log.h"
#include "model/soundness.h"
#include "replica/excerpt.h"

namespace sibila::replica {
namespace {

/// Write times run a little ahead of the clock when many are asked for in one microsecond.
constexpr Timestamp kUsualLead = 1'000;
/// A partition that is larger than this is not searched for its latest write time.
constexpr std::size_t kMostKeysSearched = 256;
constexpr std::size_t kMostBytesSearched = 1 << 20;

/// Of all that the partition holds, live and dead. Nothing if it is too large to tell.
Result<std::optional<Timestamp>> latest_write_time(store::Snapshot& snapshot, const schema::Table& table,
                                                   const Bytes& prefix) {
  const KeyRange keys{prefix, concat(prefix, store::kEndOfPartition)};
  const Excerpt state = TRY(read_excerpt(snapshot, table, keys, kMostKeysSearched, kMostBytesSearched));
  if (state.reached != keys.upper) return std::nullopt;
  Timestamp latest = store::kNoTimestamp;
  store::Record record;
  for (const auto& [key, partition] : state.patch) {
    for (const auto& [end, fragment] : partition.deletions.fragments())
      latest = std::max(latest, fragment.deletion.timestamp);
    for (const auto& [suffix, encoded] : partition.records) {
      TRY(decode_record(encoded, record));
      latest = std::max(latest, record.latest().timestamp);
    }
  }
  return latest;
}

}  // namespace

Result<> restore_clock_floor(Clock& clock, const store::Store& store) {
  const Timestamp floor = store.latest_clock();
  if (!model::is_sound_time(floor / kMicrosPerSecond)) return damaged("clock");
  clock.keep_timestamps_above(floor);
  if (const Seconds behind = (floor - clock.now()) / kMicrosPerSecond; behind > 0) {
    log::warning(
        "The clock is {} s behind the last write to this folder. Until it catches up, write times go on from "
        "there",
        behind);
  }
  return {};
}

Result<Timestamp> time_to_replace(Clock& clock, store::Snapshot& snapshot, const model::Read& read) {
  const Timestamp after_all = clock.next_timestamp();
  const Timestamp now = clock.now();
  if (after_all <= now + kUsualLead) return after_all;
  // The clock is behind the floor. Drivers stamp plain writes by their own clocks, and those would lose to
  // this one until they caught up. So it goes no further ahead than its own partition makes it.
  const Bytes prefix =
      partition_prefix(read.table->generation, std::get<model::PartitionKeys>(read.partitions).front());
  const std::optional<Timestamp> latest = TRY(latest_write_time(snapshot, *read.table, prefix));
  if (!latest || *latest >= after_all) return after_all;
  return std::max(now, *latest + 1);
}

}  // namespace sibila::replica
