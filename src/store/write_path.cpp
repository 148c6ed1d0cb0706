#include "store/write_path.h"

#include "store/memtable/memtable.h"

namespace sibila::store {

WritePath::WritePath(VersionSet& versions, LogWriter& log, Sequence last)
    : versions_(versions),
      log_(log),
      last_(last),
      active_(versions.current()->active.get()),
      visible_(last) {}

std::size_t WritePath::apply(const Batch& batch) {
  const std::uint64_t batch_checksum = checksum(batch.bytes);
  versions_.note_clock(batch.clock);
  std::unique_lock ordering(order_mutex_);
  const Sequence sequence = ++last_;
  Memtable& memtable = *active_;
  log_.append(sequence, batch, batch_checksum);
  ordering.unlock();

  const bool has_deletions = memtable.add_records(batch.bytes, sequence);

  std::unique_lock turn(visible_mutex_);
  became_visible_.wait(turn, [&] { return visible_ == sequence - 1; });
  if (has_deletions) memtable.add_deletions(batch.bytes, sequence);
  const std::size_t bytes = memtable.bytes();
  visible_ = sequence;
  became_visible_.notify_all();
  return bytes;
}

Snapshot WritePath::snapshot() const {
  // In this order, the version has every batch up to the sequence. Its runs may have later ones, which cannot
  // be ignored; but those were visible before they were flushed.
  const Sequence sequence = visible_;
  VersionPtr version = versions_.current();
  const Sequence flushed = version->flushed;
  return {std::move(version), std::max(sequence, flushed)};
}

void WritePath::freeze() {
  std::unique_lock ordering(order_mutex_);
  const Sequence last = last_;
  versions_.change([&](Version& version) {
    SIBILA_CHECK(!version.frozen);
    version.frozen = std::exchange(version.active, std::make_shared<Memtable>(last));
    active_ = version.active.get();
  });
  ordering.unlock();
  std::unique_lock turn(visible_mutex_);
  became_visible_.wait(turn, [&] { return visible_ >= last; });
}

}  // namespace sibila::store
