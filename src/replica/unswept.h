#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "replica/deletion_list.h"
#include "replica/keys.h"
#include "replica/write_times.h"
#include "replica/writer.h"

namespace sibila::replica {

/// The partitions where a deletion covers rows that are still stored as live, because there were too many to
/// remove at once. Each has those deletions under its head key, where readers find them.
class Unswept {
 public:
  Result<> load(storage::View& view);

  /// Removes the rows that `deletions` hide, or leaves that to sweep() if they are many. True if no key is
  /// left under them.
  Result<bool> remove_covered(Edit& edit, const schema::Table& table, BytesView prefix,
                              const DeletionList& deletions);
  /// Call it for each record that a job stores as live.
  Result<> note_written(Edit& edit, BytesView prefix, BytesView place, Timestamp written_at);
  /// Some of that work for one partition. `table` is null if it is gone.
  Result<> sweep(Edit& edit, const schema::Table* table, const Bytes& prefix);
  /// The prefix of a partition to sweep, if there is any.
  std::optional<Bytes> next() const;

  /// A reader takes a mark, then its snapshot, then asks if that may show any head key.
  std::uint64_t mark() const { return finished_; }
  bool any_since(std::uint64_t mark) const { return begun_ != mark; }
  /// The rows that `deletions`, read from a snapshot, are known to hide whole, so that a reader may jump
  /// them.
  std::vector<model::Slice> wholly_hidden(BytesView prefix, const DeletionList& deletions) const;

 private:
  /// No row of the partition has ever had a write time above `ceiling`, but for those at `later_places`.
  struct Partition {
    Timestamp ceiling = 0;
    KeyRange later_places;
  };

  void note(BytesView prefix);

  WriteTimes write_times_;
  mutable std::mutex mutex_;
  std::map<Bytes, Partition, std::less<>> partitions_;
  std::atomic<std::uint64_t> begun_ = 0;
  std::atomic<std::uint64_t> finished_ = 0;
};

/// Adds the partition's unswept deletions to `deletions`.
Result<> load_unswept(storage::View& view, BytesView prefix, DeletionList& deletions);

}  // namespace sibila::replica
