#include "replica/write_clock.h"

#include <algorithm>

#include "base/log.h"
#include "model/soundness.h"
#include "replica/excerpt.h"
#include "replica/metadata.h"

namespace sibila::replica {
namespace {

/// The floor runs a millisecond ahead, so that few writes have to raise it. A restart takes longer.
constexpr Timestamp kFloorHeadroom = 1'000;
/// The kernel stamps files by a coarse clock.
constexpr Timestamp kFileTimeLag = 10'000;
/// A partition that is larger than this is not searched for its latest write time.
constexpr std::size_t kMostKeysSearched = 256;
constexpr std::size_t kMostBytesSearched = 1 << 20;

/// Of all that the partition holds, live and dead. Nothing if it is too large to tell.
Result<std::optional<Timestamp>> latest_write_time(Edit& edit, const schema::Table& table,
                                                   const Bytes& prefix) {
  const KeyRange keys{prefix, concat(prefix, kEndTag)};
  // There is one view, and asking for it by each family makes it show the earlier jobs' changes to both.
  edit.view(storage::Family::kDead, prefix);
  const Excerpt state = TRY(read_excerpt(edit.view(storage::Family::kLive, prefix), table, keys,
                                         kMostKeysSearched, kMostBytesSearched));
  if (state.reached != keys.upper) return std::nullopt;
  Timestamp latest = kNoTimestamp;
  Record record;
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

Result<> WriteClock::load(storage::View& view, Timestamp files_written_at) {
  Bytes stored;
  if (TRY(view.get(storage::Family::kMetadata, section_key(Section::kClock, {}), stored))) {
    if (stored.size() != sizeof(Timestamp)) return damaged("clock");
    floor_ = load_big_endian<Timestamp>(stored.data());
    if (!model::is_sound_time(floor_ / kMicrosPerSecond)) return damaged("clock");
  } else if (!TRY(view.get(storage::Family::kMetadata, section_key(Section::kWriteTime, {}), stored))) {
    return {};  // It has never held a row.
  }
  const Timestamp reached = floor_ != 0 ? floor_ : files_written_at + kFileTimeLag;
  clock_.keep_timestamps_above(reached);
  if (const Seconds behind = (reached - clock_.now()) / kMicrosPerSecond; behind > 0) {
    log::warning(
        "The clock is {} s behind the last write to this folder. Until it catches up, write times go on from "
        "there",
        behind);
  }
  return {};
}

void WriteClock::note_write(Edit& edit) {
  const Timestamp reached = clock_.keep_timestamps_above(clock_.now());
  if (reached <= floor_ && failed_batches_ == edit.failed_batches()) return;
  floor_ = reached + kFloorHeadroom;
  failed_batches_ = edit.failed_batches();
  edit.batch.put(storage::Family::kMetadata, section_key(Section::kClock, {}), big_endian(floor_));
}

Result<Timestamp> WriteClock::time_to_replace(Edit& edit, const model::Read& read) {
  const Timestamp after_all = clock_.next_timestamp();
  const Timestamp now = clock_.now();
  if (after_all <= now + kFloorHeadroom) return after_all;
  // The clock is behind the floor. Drivers stamp plain writes by their own clocks, and those would lose to
  // this one until they caught up. So it goes no further ahead than its own partition makes it.
  const Bytes prefix =
      partition_prefix(read.table->generation, std::get<model::PartitionKeys>(read.partitions).front());
  const std::optional<Timestamp> latest = TRY(latest_write_time(edit, *read.table, prefix));
  if (!latest || *latest >= after_all) return after_all;
  return std::max(now, *latest + 1);
}

}  // namespace sibila::replica
