// How a Cursor gets past dead entries without reading them all.

#include "store/memtable/memtable.h"
#include "store/merge/cursor.h"

namespace sibila::store {
namespace {

/// A stretch of this many is remembered as a gap, and gaps are looked for this often.
constexpr std::size_t kWorthAGap = 8;
/// Summaries are asked after this many, and then each time that the stretch has doubled.
constexpr std::size_t kWorthASkip = 16;

}  // namespace

Result<> Cursor::pass_dead(Seconds now) {
  if (!std::exchange(dead_.has_start, true))
    dead_.start = extent_.backwards ? Position::after(key()) : Position(key());
  if (dead_.entries++ == 0) dead_.next_skip_at = kWorthASkip;
  dead_.reached = key();
  dead_.now = std::max(dead_.now, now);
  if ((dead_.entries == 2 || dead_.entries % kWorthAGap == 0) && TRY(jump_gap())) return {};
  if (dead_.entries % kWorthAGap == 0) pass_deleted();
  if (dead_.entries != dead_.next_skip_at) return advance();
  dead_.next_skip_at *= 2;
  return skip_by_summaries();
}

void Cursor::end_dead_stretch(bool joins_gaps) {
  if ((dead_.entries >= kWorthAGap || joins_gaps) && active_) {
    if (!extent_.backwards) dead_.reached.suffix.push_back('\0');
    const Key start = dead_.start.key();
    const Key reached = dead_.reached.key();
    snapshot_->version->active->add_gap(extent_.table, std::min(start, reached), std::max(start, reached),
                                        {snapshot_->sequence, dead_.now});
  }
  dead_.entries = 0;
  dead_.has_start = dead_.follows_gap = false;
  dead_.now = kNeverLive;
}

Result<> Cursor::jump(const Key& target) {
  ++jumps_;
  if (!(extent_.backwards ? target <= extent_.lower.key() : target >= extent_.upper.key()))
    return seek_sources(target);
  ties_ = 0;
  return {};
}

Result<bool> Cursor::jump_gap() {
  if (!active_) return false;
  const std::optional<Position> beyond =
      snapshot_->version->active->find_gap(extent_, key(), {snapshot_->sequence, dead_.now});
  if (!beyond) return false;
  end_dead_stretch(dead_.follows_gap);
  // If more dead entries follow, their gap will adjoin this one.
  dead_.start = *beyond;
  dead_.has_start = dead_.follows_gap = true;
  TRY(jump(beyond->key()));
  return true;
}

// Summaries cannot show that rows which were deleted one by one are dead, since no one deletion covers a
// page.
void Cursor::pass_deleted() {
  if (extent_.backwards || ties_ != 1 || deletions_.empty()) return;
  Key limit = extent_.upper.key();
  if (order_.size() > 1) limit = std::min(limit, order_[1]->key);
  if (!order_.front()->move_to_last_deleted(same_partition(limit, key()) ? limit.suffix : kEndOfPartition,
                                            deletions_))
    return;
  ++jumps_;
  dead_.reached = key();
}

// A merged entry is live only if one of its versions is. So all is dead up to the nearest key at which some
// source may have something live. Every source then goes to that key, even those that could skip further,
// since their tombstones may hide what the others have there.
Result<> Cursor::skip_by_summaries() {
  Hidden hidden{.now = dead_.now};
  Position target = extent_.backwards ? extent_.lower : extent_.upper;
  const auto stop_at = [&](const Key& bound) {
    if (extent_.backwards ? bound > target.key() : bound < target.key()) target = bound;
  };
  if (const Fragment* covering = TRY(deletions_.newest_at(key()))) {
    hidden.deleted_at = covering->deletion.timestamp;
    stop_at(extent_.backwards ? covering->start.key() : covering->end_key());
  }
  TRY(advance());
  if (!is_valid()) return {};
  for (Source* source : order_) {
    if (source->is_estimate) TRY(source->resolve());
    if (!extent_.backwards) hidden.until = target.key();
    if (source->is_valid) TRY(source->skip(hidden));
    if (source->is_valid) stop_at(extent_.backwards ? Position::after(source->key).key() : source->key);
  }
  return jump(target.key());
}

}  // namespace sibila::store
