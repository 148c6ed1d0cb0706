#include "store/merge/run_source.h"

#include <algorithm>

#include "store/merge/deletions.h"
#include "store/segment/live_rows.h"

namespace sibila::store {
namespace {

bool ends_before(const SegmentPtr& segment, const Key& key) {
  return compare_partitions(segment->last.key(), key) < 0;
}

/// Where the deletion of that entry starts. That of one row leaves it out, since it is its end less a byte.
BytesView start_of_deletion(BytesView end, const Cell& cell) {
  return cell.has_value() ? cell.value : end.substr(0, end.size() - 1);
}

}  // namespace

std::span<const SegmentPtr> segments_in(const Run& run, const Extent& extent) {
  if (extent.upper.key() <= run.from.key()) return {};
  const auto first = std::ranges::partition_point(
      run.segments, [&](const SegmentPtr& segment) { return ends_before(segment, extent.lower.key()); });
  const auto last = std::partition_point(first, run.segments.end(), [&](const SegmentPtr& segment) {
    return segment->first.key() < extent.upper.key();
  });
  return {first, last};
}

void RunSource::attach(SegmentFiles& files, const Run& run, std::span<const SegmentPtr> segments) {
  cursor_.detach();
  cursor_.use_files(files);
  run_ = &run;
  segments_ = segments;
  is_valid = is_estimate = false;
}

bool RunSource::estimate(const Key& target) {
  const Segment& segment = *segments_.front();
  if (extent_.backwards) {
    if (segment.greatest_suffix.size() == Segment::kLongestBound) return false;
    // Backwards, a key is reached from the one just above it.
    estimate_.assign(segment.greatest_suffix).push_back('\0');
    if (estimate_ >= target.suffix) return false;
    key = extent_.lower.key().with(estimate_);
  } else {
    if (segment.least_suffix <= target.suffix) return false;
    key = extent_.lower.key().with(segment.least_suffix);
  }
  is_valid = is_estimate = true;
  return true;
}

Result<> RunSource::seek(const Key& target) {
  if (extent_.is_one_partition && tree_ == &Segment::rows && estimate(target)) return {};
  return seek_exactly(std::max(target, run_->from.key()));
}

Result<> RunSource::seek_exactly(Key target) {
  is_valid = is_estimate = false;
  current_ = first_not(0, segments_.size(), [&](std::size_t i) { return ends_before(segments_[i], target); });
  if (current_ == segments_.size()) return {};
  cursor_.attach(*segments_[current_], (*segments_[current_]).*tree_);
  TRY(cursor_.seek(target));
  return arrive();
}

Result<> RunSource::pass_old_pages() {
  if (extent_.written_since == kNoTimestamp || !cursor_.is_valid) return {};
  // The dead count too, so no time makes a page hidden.
  return cursor_.skip({.deleted_at = extent_.written_since - 1, .now = std::numeric_limits<Seconds>::min()});
}

Result<> RunSource::arrive() {
  TRY(pass_old_pages());
  // A partition is never in two segments, so this goes only forwards.
  while (!cursor_.is_valid && current_ + 1 < segments_.size()) {
    const Segment& segment = *segments_[++current_];
    cursor_.attach(segment, segment.*tree_);
    TRY(cursor_.seek(kFirstKey));
    TRY(pass_old_pages());
  }
  is_valid = cursor_.is_valid;
  key = cursor_.key;
  return {};
}

Result<> RunSource::next() {
  if (cursor_.step_within_partition()) {
    key.suffix = cursor_.key.suffix;
    return {};
  }
  TRY(cursor_.next());
  return arrive();
}

void RunSource::load_live_rows(BytesView limit, LiveRows& rows) {
  rows.load(*cursor_.page(), cursor_.entry(), cursor_.count_before(limit, rows.most()), extent_.backwards);
}

void RunSource::move_to_nth_row(std::size_t index) {
  SIBILA_CHECK(cursor_.step_within_partition(index));
  key.suffix = cursor_.key.suffix;
}

bool RunSource::move_to_last_deleted(BytesView limit, Deletions& deletions) {
  // The caller counts the whole move as one step of its work, so that is kept short.
  constexpr std::size_t kLongestMove = 128;
  const std::size_t count = cursor_.count_before(limit, 1 + kLongestMove);
  const std::size_t hidden = count > 1 ? deletions.count_hidden(cursor_, count - 1) : 0;
  if (hidden != 0) move_to_nth_row(hidden);
  return hidden != 0;
}

Result<> RunSource::skip(const Hidden& hidden) {
  while (is_valid && key < hidden.until) {
    TRY(cursor_.skip(hidden));
    const bool has_stopped = cursor_.is_valid;
    TRY(arrive());
    if (has_stopped) break;
  }
  return {};
}

Result<> decode_fragment(const Key& end, const Record& record, Fragment& fragment) {
  if (record.cells.size() != 1 || end.suffix.empty()) return damaged("deletion");
  const Cell& cell = record.cells.front();
  const BytesView start = start_of_deletion(end.suffix, cell);
  if (start >= end.suffix) return damaged("deletion");
  fragment.start = end.with(start);
  overwrite(fragment.end, end.suffix);
  fragment.deletion = {cell.stamp.timestamp, cell.stamp.expires_at};
  return {};
}

RunDeletions::RunDeletions(SegmentFiles& files, const Run& run, std::span<const SegmentPtr> segments,
                           const Extent& extent)
    : extent_(extent), source_(files, &Segment::deletions, extent_) {
  source_.attach(files, run, segments);
  extent_.backwards = false;
  extent_.wanted = nullptr;
}

Result<bool> RunDeletions::find(const Key& key, Fragment& found) {
  const auto is_behind = [&] { return source_.is_valid && source_.key <= key; };
  const bool goes_on = asked_ && asked_->key() <= key;
  asked_.reset();
  if (goes_on && is_behind()) TRY(source_.next());
  if (!goes_on || is_behind()) TRY(source_.seek(key));
  if (is_behind()) TRY(source_.next());
  if (is_behind()) return damaged("deletion");
  asked_.emplace(key);
  if (!source_.is_valid) return false;
  TRY(source_.load(record_));
  TRY(decode_fragment(source_.key, record_, found));
  return true;
}

// It walks the two pages side by side, and moves neither cursor.
std::size_t RunDeletions::count_hidden(const TreeCursor& rows, std::size_t most) {
  if (!asked_ || !source_.is_valid || !same_partition(source_.key, rows.key)) return 0;
  const Timestamp latest_write = rows.summary_of_page().latest_write;
  const Page& page = *source_.cursor().page();
  std::size_t entry = source_.cursor().entry();
  const std::size_t end_of_partition = entry + source_.cursor().left_in_partition();
  StringRoom row_scratch;
  StringRoom end_scratch;
  BytesView end = source_.key.suffix;
  for (std::size_t count = 0; count < most; ++count) {
    const BytesView row = rows.page()->suffix(rows.entry() + 1 + count, row_scratch);
    while (compare_bytes(end, row) <= 0) {
      if (++entry == end_of_partition) return count;
      end = page.suffix(entry, end_scratch);
    }
    if (!page.load(entry, nullptr, record_, buffers_) || record_.cells.size() != 1 ||
        !buffers_.outside.empty())
      return count;
    const Cell& deletion = record_.cells.front();
    if (deletion.stamp.timestamp < latest_write || compare_bytes(row, start_of_deletion(end, deletion)) < 0)
      return count;
  }
  return most;
}

}  // namespace sibila::store
