#include "store/merge/cursor.h"

#include <algorithm>

#include "store/memtable/memtable.h"
#include "store/merge/run_source.h"
#include "store/segment/filter.h"

namespace sibila::store {
namespace {

class MemtableDeletions final : public DeletionSource {
 public:
  MemtableDeletions(const Memtable& memtable, const Extent& extent, Sequence snapshot)
      : memtable_(memtable), extent_(extent), snapshot_(snapshot) {}

  Result<bool> find(const Key& key, Fragment& found) override {
    return memtable_.find_deletion(extent_, key, snapshot_, found);
  }

 private:
  const Memtable& memtable_;
  const Extent& extent_;
  const Sequence snapshot_;
};

}  // namespace

Cursor::Cursor() = default;

Cursor::Cursor(Snapshot& snapshot, TableId table, const model::Projection* wanted) {
  attach(snapshot, table, wanted);
}

Cursor::~Cursor() {
  end_dead_stretch();
}

void Cursor::attach(Snapshot& snapshot, TableId table, const model::Projection* wanted) {
  SIBILA_CHECK(snapshot_ == nullptr);
  snapshot_ = &snapshot;
  extent_.table = table;
  extent_.access = &snapshot.access;
  extent_.wanted = wanted;
  extent_.written_since = kNoTimestamp;
  const Version& version = *snapshot.version;
  if (version.active) active_.emplace(*version.active, extent_, snapshot.sequence);
  if (version.frozen) frozen_.emplace(*version.frozen, extent_, snapshot.sequence);
}

void Cursor::detach() {
  remove_sources();
  active_.reset();
  frozen_.reset();
  record_.clear();
  version_.clear();
  jumps_ = 0;
  snapshot_ = nullptr;
}

void Cursor::remove_sources() {
  end_dead_stretch();
  ties_ = 0;
  sources_.clear();
  for (; runs_used_ > 0; --runs_used_) runs_[runs_used_ - 1]->detach();
  deletions_.clear();
}

Result<> Cursor::open(const Key& lower, const Key& upper, Direction direction) {
  remove_sources();
  extent_.lower = lower;
  extent_.upper = upper;
  extent_.is_one_partition = same_partition(lower, upper);
  extent_.backwards = direction == Direction::kBackwards;
  SIBILA_CHECK(extent_.is_one_partition || !extent_.backwards);
  if (lower >= upper) return {};
  if (extent_.is_one_partition) extent_.partition_hash = filter_hash(lower.partition);
  TRY(add_sources());
  return seek_sources(extent_.backwards ? upper : lower);
}

Result<> Cursor::add_sources() {
  const Version& version = *snapshot_->version;
  if (active_) sources_.push_back(&*active_);
  if (frozen_) sources_.push_back(&*frozen_);
  for (const Memtable* memtable : {version.active.get(), version.frozen.get()}) {
    if (memtable != nullptr && memtable->may_have_deletions(extent_))
      TRY(deletions_.add(std::make_unique<MemtableDeletions>(*memtable, extent_, snapshot_->sequence),
                         extent_));
  }
  const auto has_rows = [&](const SegmentPtr& segment) {
    return segment->rows.entries != 0 && segment->summary.latest_write >= extent_.written_since &&
           (!extent_.is_one_partition ||
            segment->may_have_suffix_in(extent_.lower.suffix, extent_.upper.suffix));
  };
  const auto has_deletions = [&](const SegmentPtr& segment) {
    return segment->deletions.entries != 0 && segment->latest_deletion >= extent_.written_since;
  };
  for (const RunPtr& run : version.runs_of(extent_.table)) {
    const std::span<const SegmentPtr> segments = segments_in(*run, extent_);
    if (std::ranges::any_of(segments, has_rows)) {
      if (runs_used_ == runs_.size())
        runs_.push_back(std::make_unique<RunSource>(*snapshot_->files, &Segment::rows, extent_));
      RunSource& source = *runs_[runs_used_++];
      source.attach(*snapshot_->files, *run, segments);
      sources_.push_back(&source);
    }
    if (std::ranges::any_of(segments, has_deletions))
      TRY(deletions_.add(std::make_unique<RunDeletions>(*snapshot_->files, *run, segments, extent_),
                         extent_));
  }
  return {};
}

Result<> Cursor::seek(const Key& target) {
  end_dead_stretch();
  return seek_sources(target);
}

Result<> Cursor::seek_sources(const Key& target) {
  ties_ = 0;
  order_.clear();
  for (Source* source : sources_) {
    TRY(source->seek(target));
    order_.insert(order_.begin(), source);
    reorder_first();
  }
  return find_current();
}

std::strong_ordering Cursor::compare(const Source& a, const Source& b) const {
  if (!extent_.is_one_partition) return a.key <=> b.key;
  return extent_.backwards ? compare_bytes(b.key.suffix, a.key.suffix)
                           : compare_bytes(a.key.suffix, b.key.suffix);
}

bool Cursor::is_past_end(const Key& key) const {
  if (!extent_.is_one_partition) return key >= extent_.upper.key();
  return extent_.backwards ? compare_bytes(key.suffix, extent_.lower.suffix) < 0
                           : compare_bytes(key.suffix, extent_.upper.suffix) >= 0;
}

void Cursor::reorder_first() {
  if (!order_.front()->is_valid) {
    order_.erase(order_.begin());
    return;
  }
  for (std::size_t i = 1; i < order_.size() && compare(*order_[i - 1], *order_[i]) > 0; ++i)
    std::swap(order_[i - 1], order_[i]);
}

Result<> Cursor::find_current() {
  ties_ = 0;
  while (!order_.empty() && !is_past_end(order_.front()->key)) {
    std::size_t ties = 0;
    while (ties < order_.size() && !order_[ties]->is_estimate &&
           (ties == 0 || compare(*order_.front(), *order_[ties]) == 0)) {
      ++ties;
    }
    const bool awaits_estimate = ties == 0 || (ties < order_.size() && order_[ties]->is_estimate &&
                                               compare(*order_.front(), *order_[ties]) == 0);
    if (!awaits_estimate) {
      ties_ = ties;
      break;
    }
    std::swap(order_.front(), order_[ties]);
    TRY(order_.front()->resolve());
    reorder_first();
  }
  return {};
}

Result<> Cursor::advance() {
  if (ties_ == 1) {
    // Mostly one source gives many entries in a row.
    Source& first = *order_.front();
    TRY(first.next());
    if (first.is_valid && (order_.size() == 1 || compare(first, *order_[1]) < 0) && !is_past_end(first.key))
      return {};
    reorder_first();
  } else {
    // Each moves beyond the others that are still at the key.
    for (std::size_t left = std::exchange(ties_, 0); left > 0; --left) {
      TRY(order_.front()->next());
      reorder_first();
    }
  }
  return find_current();
}

Result<BytesView> Cursor::find_unmerged_limit(BytesView bound) {
  const Source* rival = order_.size() > 1 && same_partition(order_[1]->key, key()) ? order_[1] : nullptr;
  if (extent_.backwards) {
    // Deletions are searched forwards only, so it cannot tell where the next one is.
    if (!deletions_.empty()) return kEndOfPartition;
    if (rival == nullptr || rival->key.suffix < bound) return bound;
    limit_ = rival->key.suffix;
    limit_.push_back('\0');
    return limit_;
  }
  if (rival != nullptr) bound = std::min(bound, rival->key.suffix);
  if (deletions_.empty() || !TRY(deletions_.next_fragment(key(), next_deletion_))) return bound;
  const Key start = next_deletion_.start.key();
  return same_partition(start, key()) ? std::min(bound, start.suffix) : bound;
}

Result<> Cursor::load_live_rows(Seconds now, BytesView bound, std::size_t most, LiveRows& rows) {
  rows.start(now, extent_.wanted, most);
  if (ties_ == 1) order_.front()->load_live_rows(TRY(find_unmerged_limit(bound)), rows);
  return {};
}

void Cursor::move_to_nth_row(std::size_t index) {
  end_dead_stretch();
  if (index != 0) order_.front()->move_to_nth_row(index);
}

Result<> Cursor::next() {
  if (dead_.entries != 0 || dead_.has_start) end_dead_stretch();
  return advance();
}

Result<Record*> Cursor::record() {
  TRY(order_.front()->load(record_));
  for (std::size_t i = 1; i < ties_; ++i) {
    TRY(order_[i]->load(version_));
    record_.merge(version_);
  }
  if (!deletions_.empty()) {
    if (const Fragment* covering = TRY(deletions_.newest_at(key())))
      record_.drop_through(covering->deletion.timestamp);
  }
  return &record_;
}

Result<std::size_t> Cursor::weight_of_versions() {
  std::size_t weight = 0;
  for (std::size_t i = 0; i < ties_; ++i) {
    TRY(order_[i]->load(version_));
    weight += version_.weight();
  }
  return weight;
}

}  // namespace sibila::store
