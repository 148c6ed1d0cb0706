#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <set>

#include "replica/deletion_list.h"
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
  /// Some of that work for one partition. `table` is null if it is gone.
  Result<> sweep(Edit& edit, const schema::Table* table, const Bytes& prefix);
  /// The prefix of a partition to sweep, if there is any.
  std::optional<Bytes> next() const;

  /// A reader takes a mark, then its snapshot, then asks if that may show any head key.
  std::uint64_t mark() const { return finished_; }
  bool any_since(std::uint64_t mark) const { return begun_ != mark; }

 private:
  void note(BytesView prefix);

  mutable std::mutex mutex_;
  std::set<Bytes, std::less<>> prefixes_;
  std::atomic<std::uint64_t> begun_ = 0;
  std::atomic<std::uint64_t> finished_ = 0;
};

/// Adds the partition's unswept deletions to `deletions`.
Result<> load_unswept(storage::View& view, BytesView prefix, DeletionList& deletions);

}  // namespace sibila::replica
