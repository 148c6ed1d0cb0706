#include "store/segment/segment_writer.h"

#include <utility>

#include "store/segment/filter.h"

namespace sibila::store {
namespace {

constexpr std::size_t kBytesWrittenAtOnce = 256 << 10;
/// Pages are units of sampling and of skipping, so one must not stand for too many large values.
constexpr std::size_t kLargeValuesInPage = 32;
constexpr std::size_t kFewestChildren = 16;
/// Well within the reserve that Room keeps from clients.
constexpr std::uint64_t kMostRoomLeft = 4 << 20;
constexpr std::uint64_t kDiskForEachRoomLeft = 40;

}  // namespace

BlockWriter::~BlockWriter() {
  if (!file_) return;
  file_.reset();
  // The next start removes it otherwise.
  static_cast<void>(disk_.remove(segment_name(segment_)));
}

Result<Block> BlockWriter::end_block() {
  append_checksum(buffer_, size_ - written_, block_seed(segment_, size_));
  const Block block{size_, written_ + buffer_.size() - size_};
  size_ += block.size;
  if (buffer_.size() >= kBytesWrittenAtOnce) TRY(write_out());
  return block;
}

Result<> BlockWriter::write_out() {
  // Nothing can be freed until the log and a manifest have been written, so segments leave room for those.
  const disk::Space space = disk_.space();
  if (space.free < buffer_.size() + std::min(kMostRoomLeft, space.capacity / kDiskForEachRoomLeft))
    return fail(ErrorCode::kIo, "Cannot write {}: the disk is nearly full",
                disk_.path_of(segment_name(segment_)));
  if (!file_) file_ = TRY(disk_.open(segment_name(segment_), disk::FileSystem::Mode::kCreate));
  TRY(file_->write(written_, buffer_));
  written_ += buffer_.size();
  buffer_.clear();
  return {};
}

Result<> BlockWriter::finish() {
  TRY(write_out());
  TRY(file_->sync());
  file_.reset();
  return {};
}

Result<Block> TreeWriter::end_block() {
  const Block block = TRY(blocks_.end_block());
  tree_.bytes += block.size;
  return block;
}

Result<> TreeWriter::add(const Key& key, const Record& record, Summary summary) {
  Level& leaves = levels_.front();
  PageWriter& page = leaves.page;
  const bool is_continued = page.size() > 0 && same_partition(key, page.last_key());
  const bool is_full = page.size() >= limits_.entries || page.bytes() >= limits_.bytes ||
                       page.long_bytes() >= limits_.long_bytes ||
                       large_value_bytes_ >= kLargeValuesInPage * limits_.large_value;
  if (is_full || (!is_continued && page.entries_in_last_partition() >= limits_.entries_of_large_partition)) {
    TRY(end_page(0, is_continued));
    large_value_bytes_ = 0;
  }
  if (!is_continued) hashes_.push_back(filter_hash(key.partition));
  ++tree_.entries;
  leaves.summary.add(summary);
  for (const Cell& cell : record.cells) {
    if (cell.value.size() >= limits_.large_value) return add_with_large_values(key, record);
  }
  page.add(key, record);
  return {};
}

Result<> TreeWriter::add_with_large_values(const Key& key, Record record) {
  std::vector<std::size_t> outside;
  for (std::size_t i = 0; i < record.cells.size(); ++i) {
    Cell& cell = record.cells[i];
    if (cell.kind != Cell::Kind::kValue || cell.value.size() < limits_.large_value) continue;
    large_value_bytes_ += cell.value.size();
    append_compressed(blocks_.buffer(), cell.value, codec_);
    cell.value = record.own(TRY(end_block()).encode());
    outside.push_back(i);
  }
  levels_.front().page.add(key, record, outside);
  return {};
}

Result<Block> TreeWriter::write_page(std::size_t level) {
  Bytes filter;
  if (level == 1) {
    filter = make_filter(hashes_);
    hashes_.erase(hashes_.begin(), hashes_.end() - 1);
  }
  levels_[level].page.finish(blocks_.buffer(), codec_, filter);
  return end_block();
}

Result<> TreeWriter::end_page(std::size_t level, bool is_continued) {
  const Child child{TRY(write_page(level)), std::exchange(levels_[level].summary, {}), is_continued};
  if (level + 1 == levels_.size()) levels_.emplace_back();
  Level& parent = levels_[level + 1];
  Bytes buffer;
  parent.page.add(levels_[level].page.last_key(), child.encode(buffer));
  parent.summary.add(child.summary);

  const bool is_large = parent.page.long_bytes() >= limits_.long_bytes ||
                        (level == 0 && hashes_.size() >= limits_.partitions_in_filter);
  const bool is_full =
      parent.page.size() >= limits_.children || (is_large && parent.page.size() >= kFewestChildren);
  // The highest level that there can be takes more, so that tests' small pages do not outgrow it.
  if (!is_full || level + 1 == kMostIndexLevels) return {};
  return end_page(level + 1, is_continued);
}

Result<Tree> TreeWriter::finish() {
  if (tree_.entries == 0) return tree_;
  for (std::size_t level = 0; level + 1 < levels_.size(); ++level) {
    if (levels_[level].page.size() > 0) TRY(end_page(level, false));
  }
  tree_.index_levels = levels_.size() - 1;
  tree_.root = TRY(write_page(tree_.index_levels));
  return tree_;
}

SegmentWriter::SegmentWriter(SegmentFiles& files, std::uint64_t number, const PageLimits& limits, Codec codec,
                             Seconds now)
    : files_(files),
      now_(now),
      segment_{.number = number},
      blocks_(files.disk(), number),
      rows_(blocks_, limits, codec),
      deletions_(blocks_, limits, codec) {}

void SegmentWriter::note_partition(const Key& key) {
  const bool is_first = std::exchange(is_empty_, false);
  if (is_first) segment_.first = key.with({});
  const auto order = is_first ? std::strong_ordering::greater : compare_partitions(key, segment_.last.key());
  SIBILA_CHECK(order >= 0);
  if (order > 0) segment_.last = key.with({});
}

void SegmentWriter::note_stamp(const model::Stamp& stamp, bool has_value) {
  if (stamp.expires_at == model::kNeverExpires) return;
  segment_.deaths.add(stamp.death());
  if (has_value) segment_.expiries.add(stamp.expires_at);
}

Result<> SegmentWriter::add_row(const Key& key, const Record& record) {
  note_partition(key);
  const BytesView bound = key.suffix.substr(0, Segment::kLongestBound);
  if (!std::exchange(has_rows_, true) || compare_bytes(bound, segment_.least_suffix) < 0)
    segment_.least_suffix = bound;
  if (compare_bytes(bound, segment_.greatest_suffix) > 0) segment_.greatest_suffix = bound;

  const Summary summary{record.latest().timestamp, record.live_until()};
  segment_.summary.add(summary);
  segment_.earliest_visible_write =
      std::min(segment_.earliest_visible_write, record.earliest_visible_write());
  if (summary.live_until <= now_) ++segment_.dead_rows;
  if (record.marker) note_stamp(*record.marker, false);
  for (const Cell& cell : record.cells) note_stamp(cell.stamp, cell.has_value());
  return rows_.add(key, record, summary);
}

Result<> SegmentWriter::add_deletion(const Fragment& fragment) {
  note_partition(fragment.start.key());
  const model::Stamp stamp{.timestamp = fragment.deletion.timestamp, .expires_at = fragment.deletion.made_at};
  note_stamp(stamp, false);
  segment_.latest_deletion = std::max(segment_.latest_deletion, stamp.timestamp);
  // A row's deletion ends just after the row, and then its start is left out: see decode_fragment().
  const BytesView start = fragment.start.suffix;
  const bool is_of_row = start == BytesView(fragment.end).substr(0, fragment.end.size() - 1);
  return deletions_.add(fragment.end_key(),
                        {.cells = {{.kind = is_of_row ? Cell::Kind::kTombstone : Cell::Kind::kValue,
                                    .stamp = stamp,
                                    .value = is_of_row ? BytesView() : start}}},
                        {});
}

Result<SegmentPtr> SegmentWriter::finish() {
  if (is_empty_) return nullptr;
  segment_.rows = TRY(rows_.finish());
  segment_.deletions = TRY(deletions_.finish());
  TRY(blocks_.finish());
  segment_.bytes = blocks_.size();
  return files_.adopt(std::move(segment_));
}

}  // namespace sibila::store
