#include "storage/rocks_view.h"

#include <algorithm>

#include <rocksdb/perf_context.h>
#include <rocksdb/perf_level.h>

namespace sibila::storage {
namespace {

/// A cursor that may not block turns cold at a longer run of markers.
constexpr std::uint64_t kMostMarkersAtOnce = 2000;
/// A pass over a table meets short runs in every partition, and they would crowd out the gaps that readers
/// need.
constexpr std::uint64_t kMarkersWorthAGapInBulk = 512;

/// How many markers of erased keys this thread's iterators have passed.
std::uint64_t markers_passed_here() {
  thread_local const rocksdb::PerfContext* const counts =
      (rocksdb::SetPerfLevel(rocksdb::kEnableCount), rocksdb::get_perf_context());
  return counts->internal_delete_skipped_count;
}

/// Its iterator is confined to a leg: the part of the cursor's range that lies between two gaps.
class RocksCursor final : public Cursor {
 public:
  RocksCursor(RocksViews& views, Family family, rocksdb::ReadOptions how, GapsPtr of_snapshot, Reach reach)
      : views_(views),
        family_(family),
        markers_worth_a_gap_(reach == Reach::kBulk ? kMarkersWorthAGapInBulk : GapKeeper::kMarkersWorthAGap),
        gaps_(std::move(of_snapshot)) {
    how.iterate_lower_bound = &leg_lower_;
    how.iterate_upper_bound = &leg_upper_;
    const auto open = [&] {
      iterator_.reset(views.rocks.database->NewIterator(how, views.rocks.of(family)));
    };
    if (how.snapshot != nullptr) {
      open();
    } else {
      gaps_ = views.gaps.at(open);
    }
  }

  void seek(BytesView lower, BytesView upper) override { start(lower, upper, false); }
  void seek_last(BytesView lower, BytesView upper) override { start(lower, upper, true); }

  void next() override {
    const std::uint64_t before = markers_passed_here();
    overwrite(left_, key());
    iterator_->Next();
    if (markers_passed_here() != before) note_markers(before, left_ + '\0', false);
    if (!gaps_ahead_.empty()) walk_legs(false);
  }

  void previous() override {
    const std::uint64_t before = markers_passed_here();
    overwrite(left_, key());
    iterator_->Prev();
    if (markers_passed_here() != before) note_markers(before, left_, true);
    if (!gaps_ahead_.empty()) walk_legs(true);
  }

  bool valid() const override { return is_in_leg_ && iterator_->Valid(); }
  Result<> status() const override { return is_in_leg_ ? checked(iterator_->status()) : Result<>(); }
  BytesView key() const override { return iterator_->key().ToStringView(); }
  BytesView value() const override { return iterator_->value().ToStringView(); }

 private:
  void start(BytesView lower, BytesView upper, bool backwards) {
    lower_.assign(lower);
    upper_.assign(upper);
    const std::span<const Gap> all = gaps_ ? gaps_->of(family_) : std::span<const Gap>();
    const auto first = std::ranges::upper_bound(all, lower_, {}, &Gap::upper);
    gaps_ahead_ = {first, std::ranges::lower_bound(first, all.end(), upper_, {}, &Gap::lower)};
    enter_leg(backwards ? upper_ : lower_, backwards);
    walk_legs(backwards);
  }

  /// From `edge` to the next gap or the end of the range. `edge` must outlive the leg.
  void enter_leg(const Bytes& edge, bool backwards) {
    leg_lower_ = !backwards ? edge : gaps_ahead_.empty() ? lower_ : gaps_ahead_.back().upper;
    leg_upper_ = backwards ? edge : gaps_ahead_.empty() ? upper_ : gaps_ahead_.front().lower;
    is_in_leg_ = leg_lower_.compare(leg_upper_) < 0;
    if (!is_in_leg_) return;
    const std::uint64_t before = markers_passed_here();
    backwards ? iterator_->SeekForPrev(leg_upper_) : iterator_->Seek(leg_lower_);
    if (markers_passed_here() != before) note_markers(before, edge, backwards);
  }

  void walk_legs(bool backwards) {
    while (!gaps_ahead_.empty() && !valid() && status()) {
      const Gap& jumped = backwards ? gaps_ahead_.back() : gaps_ahead_.front();
      gaps_ahead_ = gaps_ahead_.subspan(backwards ? 0 : 1, gaps_ahead_.size() - 1);
      enter_leg(backwards ? jumped.lower : jumped.upper, backwards);
    }
  }

  void note_markers(std::uint64_t count_before, BytesView edge, bool backwards) {
    const std::uint64_t passed = markers_passed_here() - count_before;
    views_.markers_passed.fetch_add(passed, std::memory_order_relaxed);
    if (passed < markers_worth_a_gap_ || !status()) return;
    views_.gaps.report(family_, backwards
                                    ? Gap{valid() ? Bytes(key()) + '\0' : leg_lower_.ToString(), Bytes(edge)}
                                    : Gap{Bytes(edge), valid() ? Bytes(key()) : leg_upper_.ToString()});
  }

  RocksViews& views_;
  const Family family_;
  const std::uint64_t markers_worth_a_gap_;
  GapsPtr gaps_;
  Bytes lower_;
  Bytes upper_;
  std::span<const Gap> gaps_ahead_;
  rocksdb::Slice leg_lower_;
  rocksdb::Slice leg_upper_;
  bool is_in_leg_ = false;
  Bytes left_;  ///< The key that the last move began at.
  std::unique_ptr<rocksdb::Iterator> iterator_;
};

class RocksView final : public View {
 public:
  RocksView(RocksViews& views, bool is_snapshot) : views_(views), database_(*views.rocks.database) {
    if (is_snapshot)
      gaps_ = views.gaps.at(
          [this] { database_.ReleaseSnapshot(std::exchange(snapshot_, database_.GetSnapshot())); });
  }
  ~RocksView() override { database_.ReleaseSnapshot(snapshot_); }

  Result<bool> get(Family family, BytesView key, Bytes& value) override {
    const rocksdb::Status status = database_.Get(options(), views_.rocks.of(family), key, &value);
    if (status.IsNotFound()) return false;
    TRY(checked(status));
    return true;
  }

  std::unique_ptr<Cursor> cursor(Family family, Reach reach) override {
    rocksdb::ReadOptions how = options();
    how.total_order_seek = reach != Reach::kPrefix;
    how.fill_cache = reach != Reach::kBulk;
    how.max_skippable_internal_keys = may_block ? 0 : kMostMarkersAtOnce;
    return std::make_unique<RocksCursor>(views_, family, how, gaps_, reach);
  }

 private:
  rocksdb::ReadOptions options() const {
    rocksdb::ReadOptions how;
    how.snapshot = snapshot_;
    how.read_tier = may_block ? rocksdb::kReadAllTier : rocksdb::kBlockCacheTier;
    how.ignore_range_deletions = true;  // None is ever written.
    return how;
  }

  RocksViews& views_;
  rocksdb::DB& database_;
  const rocksdb::Snapshot* snapshot_ = nullptr;
  GapsPtr gaps_;
};

}  // namespace

std::unique_ptr<View> RocksViews::snapshot() {
  return std::make_unique<RocksView>(*this, true);
}

std::unique_ptr<View> RocksViews::latest() {
  return std::make_unique<RocksView>(*this, false);
}

}  // namespace sibila::storage
