#include "storage/gap_keeper.h"

namespace sibila::storage {
namespace {

constexpr int kMostReportsWaiting = 64;

/// The first key in the range, or its upper end. Cold if `how` does not let it get that far.
Result<Bytes> first_key_in(const RocksHandles& rocks, Family family, const Gap& range,
                           rocksdb::ReadOptions how) {
  const rocksdb::Slice upper(range.upper);
  how.iterate_upper_bound = &upper;
  how.total_order_seek = true;
  const std::unique_ptr<rocksdb::Iterator> iterator(rocks.database->NewIterator(how, rocks.of(family)));
  iterator->Seek(range.lower);
  TRY(checked(iterator->status()));
  return iterator->Valid() ? iterator->key().ToString() : range.upper;
}

}  // namespace

std::unique_lock<std::mutex> GapKeeper::admit(const Batch& batch) {
  std::unique_lock lock(write_mutex_);
  if (!has_any_ && !watched_) return lock;
  const GapsPtr known = gaps_.load();
  std::optional<Gaps> next;
  batch.for_each([&](Batch::Operation operation, Family family, BytesView key, BytesView /*value*/) {
    if (operation == Batch::Operation::kErase) return;
    if (watched_ && watched_->first == family && key >= watched_->second.lower &&
        key < watched_->second.upper)
      watched_->second.upper = key;
    if (!known || (next ? *next : *known).around(family, key) == nullptr) return;
    if (!next) next = *known;
    const Gap& broken = *next->around(family, key);
    std::array parts{Gap{broken.lower, Bytes(key)}, Gap{Bytes(key) + '\0', broken.upper}};
    next->remove(family, broken);
    for (Gap& part : parts) {
      if (part.lower < part.upper && has_markers(family, part)) next->add(family, std::move(part));
    }
  });
  if (next) publish(*std::move(next));
  return lock;
}

void GapKeeper::note_erasures(const Batch& batch) {
  BytesView first;
  BytesView last;
  std::uint64_t count = 0;
  batch.for_each([&](Batch::Operation operation, Family family, BytesView key, BytesView /*value*/) {
    if (operation != Batch::Operation::kErase || family != Family::kLive) return;
    if (count > 0 && key > last && Prefix(key) == Prefix(last)) {
      ++count;
      last = key;
    } else if (count < kErasuresWorthASurvey) {
      count = 1;
      first = last = key;
    }
  });
  if (count < kErasuresWorthASurvey) return;
  if (erased_.lower.empty() || Prefix(first) != Prefix(erased_.lower) || first < erased_.upper)
    erased_.lower = first;
  erased_.upper = Bytes(last) + '\0';
  report(Family::kLive, erased_);
}

void GapKeeper::report(Family family, Gap suspected) {
  if (reports_waiting_ >= kMostReportsWaiting) return;
  ++reports_waiting_;
  surveyor_.post([this, family, gap = std::move(suspected)]() mutable {
    survey(family, std::move(gap));
    --reports_waiting_;
  });
}

void GapKeeper::survey(Family family, Gap suspected) {
  std::unique_lock lock(write_mutex_);
  const GapsPtr before = gaps_.load();
  if (const Gap* known = before ? before->around(family, suspected.lower) : nullptr)
    suspected.lower = known->upper;
  if (const Gap* known = before ? before->around(family, suspected.upper) : nullptr)
    suspected.upper = known->lower;
  if (suspected.lower >= suspected.upper) return;
  watched_ = {family, suspected};
  lock.unlock();
  const Result<Bytes> first = first_key_in(rocks_, family, suspected, {});
  lock.lock();
  Gap found = std::exchange(watched_, std::nullopt)->second;
  found.upper = std::min(found.upper, first.value_or(Bytes()));
  if (found.lower >= found.upper) return;
  Gaps next = has_any_ ? *gaps_.load() : Gaps();
  next.add(family, std::move(found));
  publish(std::move(next));
}

void GapKeeper::prune() {
  const std::lock_guard lock(write_mutex_);
  const GapsPtr known = gaps_.load();
  if (!known) return;
  Gaps next;
  for (const Family family : {Family::kMetadata, Family::kLive, Family::kDead}) {
    for (const Gap& gap : known->of(family)) {
      if (has_markers(family, gap)) next.add(family, gap);
    }
  }
  publish(std::move(next));
}

bool GapKeeper::has_markers(Family family, const Gap& gap) const {
  rocksdb::ReadOptions quick;
  quick.read_tier = rocksdb::kBlockCacheTier;
  quick.max_skippable_internal_keys = kMarkersWorthAGap;
  return !first_key_in(rocks_, family, gap, quick);
}

void GapKeeper::publish(Gaps next) {
  const bool is_empty = next.empty();
  gaps_ = is_empty ? nullptr : std::make_shared<const Gaps>(std::move(next));
  has_any_ = !is_empty;
}

}  // namespace sibila::storage
