#include "replica/write_times.h"

#include <algorithm>

#include "replica/keys.h"
#include "replica/metadata.h"
#include "storage/prefix.h"

namespace sibila::replica {
namespace {

using storage::Family;

constexpr Timestamp kUnbounded = std::numeric_limits<Timestamp>::max();
/// The stored ceiling runs a second ahead, so that few writes have to raise it.
constexpr Timestamp kHeadroom = kMicrosPerSecond;

Result<std::optional<Timestamp>> read_ceiling(storage::View& view) {
  Bytes value;
  if (!TRY(view.get(Family::kMetadata, section_key(Section::kWriteTime, {}), value))) return std::nullopt;
  if (value.size() != sizeof(Timestamp)) return damaged("write time");
  return load_big_endian<Timestamp>(value.data());
}

}  // namespace

std::size_t WriteTimes::slot_of(BytesView prefix) {
  return storage::Prefix(prefix).hash() % kSlots;
}

Result<> WriteTimes::load(storage::View& view) {
  std::optional<Timestamp> found = TRY(read_ceiling(view));
  if (!found) {
    const auto rows = view.cursor(Family::kLive, storage::Reach::kAny);
    rows->seek("", "\xFF");
    TRY(rows->status());
    found = rows->valid() ? kUnbounded : kNoTimestamp;
  }
  stored_ = proposed_ = *found;
  ceilings_.fill(*found);
  return {};
}

Result<> WriteTimes::note(Edit& edit, BytesView prefix, Timestamp written_at) {
  Timestamp& ceiling = ceilings_[slot_of(prefix)];
  ceiling = std::max(ceiling, written_at);
  return written_at > stored_ ? raise_stored(edit, written_at) : Result<>();
}

Result<> WriteTimes::raise_stored(Edit& edit, Timestamp written_at) {
  if (written_at <= proposed_) {
    stored_ = TRY(read_ceiling(edit.view(Family::kMetadata))).value_or(kNoTimestamp);
    if (written_at <= stored_) return {};
  }
  proposed_ = std::max(proposed_, std::min(written_at, kUnbounded - kHeadroom) + kHeadroom);
  edit.batch.put(Family::kMetadata, section_key(Section::kWriteTime, {}), big_endian(proposed_));
  return {};
}

}  // namespace sibila::replica
