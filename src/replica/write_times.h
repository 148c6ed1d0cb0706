#pragma once

#include <array>

#include "replica/record.h"
#include "replica/writer.h"

namespace sibila::replica {

/// Knows, without reading a partition, a write time that none of its stored rows exceeds. For jobs of the
/// writer only.
class WriteTimes {
 public:
  Result<> load(storage::View& view);

  /// Call it for each record that the job stores as live.
  Result<> note(Edit& edit, BytesView prefix, Timestamp written_at);
  Timestamp ceiling(BytesView prefix) const { return ceilings_[slot_of(prefix)]; }

 private:
  static constexpr std::size_t kSlots = 4096;

  static std::size_t slot_of(BytesView prefix);
  Result<> raise_stored(Edit& edit, Timestamp written_at);

  std::array<Timestamp, kSlots> ceilings_{};
  /// The store keeps one ceiling for all partitions, for the next start. It is no lower than `stored_`.
  Timestamp stored_ = kNoTimestamp;
  /// The highest that a job has put there. The job may yet fail.
  Timestamp proposed_ = kNoTimestamp;
};

}  // namespace sibila::replica
