#include "store/write_path.h"

#include "store/memtable/memtable.h"

namespace sibila::store {

WritePath::WritePath(VersionSet& versions, LogWriter& log, Sequence last)
    : versions_(versions), log_(log), active_(versions.current()->active.get()), visible_(last) {}

WritePath::Applied WritePath::apply(const Batch& batch) {
  const std::uint64_t batch_checksum = checksum(batch.bytes);
  versions_.note_clock(batch.clock);
  const auto [appended, memtable] = [&] {
    LogWriter::Tail tail(log_);
    return std::pair(tail.append(batch, batch_checksum), active_);
  }();

  const bool has_deletions = memtable->add_records(batch.bytes, appended.sequence);

  await_visible(appended.sequence - 1);
  if (has_deletions) memtable->add_deletions(batch.bytes, appended.sequence);
  const Applied applied{memtable->bytes(), appended.bytes_before};
  make_visible(appended.sequence);
  return applied;
}

// A sleeper counts itself before it looks at the sequence, and make_visible() sets the sequence before it
// looks at the count. So at least one of the two sees the other.
void WritePath::await_visible(Sequence sequence) {
  const auto is_visible = [&] { return visible_ >= sequence; };
  if (spin_until(is_visible)) return;
  std::unique_lock lock(sleep_mutex_);
  ++sleepers_;
  became_visible_.wait(lock, is_visible);
  --sleepers_;
}

void WritePath::make_visible(Sequence sequence) {
  visible_ = sequence;
  if (sleepers_ == 0) return;
  const std::lock_guard lock(sleep_mutex_);
  became_visible_.notify_all();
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
  Sequence last = 0;
  {
    const LogWriter::Tail tail(log_);
    last = tail.last();
    versions_.change([&](Version& version) {
      SIBILA_CHECK(!version.frozen);
      version.frozen = std::exchange(version.active, std::make_shared<Memtable>(last));
      active_ = version.active.get();
    });
  }
  await_visible(last);
}

}  // namespace sibila::store
