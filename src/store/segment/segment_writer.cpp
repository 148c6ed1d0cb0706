#include "store/segment/segment_writer.h"

#include <utility>

#include "base/crc32.h"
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
  crc_ = crc32_of(buffer_, crc_);
  written_ += buffer_.size();
  buffer_.clear();
  return {};
}

Result<> BlockWriter::finish(SyncGroup& unsynced) {
  TRY(write_out());
  TRY(unsynced.add(file_));
  file_.reset();
  return {};
}

Result<Block> TreeWriter::end_block() {
  const Block block = TRY(blocks_.end_block());
  tree_.bytes += block.size;
  return block;
}

bool TreeWriter::continues(const Key& key) const {
  return tree_.entries != 0 &&
         same_partition(key, copied_ ? copied_->last.key() : levels_.front().page.last_key());
}

Result<> TreeWriter::end_leaf(bool is_continued) {
  large_value_bytes_ = 0;
  if (!copied_) return levels_.front().page.size() > 0 ? end_page(0, is_continued) : Result<>();
  CopiedPage copied = *std::exchange(copied_, {});
  copied.child.is_continued = is_continued;
  return enter_in_parent(0, copied.last.key(), copied.child);
}

Result<> TreeWriter::add(const Key& key, const Record& record, Summary summary) {
  Level& leaves = levels_.front();
  PageWriter& page = leaves.page;
  const bool is_continued = continues(key);
  const bool is_full = page.size() >= limits_.entries || page.bytes() >= limits_.bytes ||
                       page.long_bytes() >= limits_.long_bytes ||
                       large_value_bytes_ >= kLargeValuesInPage * limits_.large_value;
  if (is_full || copied_ ||
      (!is_continued && page.entries_in_last_partition() >= limits_.entries_of_large_partition))
    TRY(end_leaf(is_continued));
  if (!is_continued) hashes_.push_back(filter_hash(key.partition));
  ++tree_.entries;
  leaves.summary.add(summary);
  for (const Cell& cell : record.cells) {
    if (cell.value.size() >= limits_.large_value) return add_with_large_values(key, record);
  }
  page.add(key, record);
  return {};
}

bool TreeWriter::can_start_page(const Key& first, bool is_full) const {
  const PageWriter& open = levels_.front().page;
  if (open.size() == 0) return true;
  return open.entries_in_last_partition() >= limits_.entries_of_large_partition &&
         (is_full || !continues(first));
}

Result<> TreeWriter::add_page(const WholePage& page) {
  StringRoom scratch;
  const bool is_continued = continues(page.page().partition(0, scratch));
  TRY(end_leaf(is_continued));
  for (std::size_t i = is_continued ? 1 : 0; i < page.partitions(); ++i)
    hashes_.push_back(filter_hash(page.page().partition(i, scratch).partition));
  tree_.entries += page.page().size();
  blocks_.buffer() += page.bytes();
  copied_ = {{TRY(end_block()), page.summary}, Position(page.last_key())};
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
  return enter_in_parent(level, levels_[level].page.last_key(), child);
}

Result<> TreeWriter::enter_in_parent(std::size_t level, const Key& last, const Child& child) {
  if (level + 1 == levels_.size()) levels_.emplace_back();
  Level& parent = levels_[level + 1];
  Bytes buffer;
  parent.page.add(last, child.encode(buffer));
  parent.summary.add(child.summary);

  const bool is_large = parent.page.long_bytes() >= limits_.long_bytes ||
                        (level == 0 && hashes_.size() >= limits_.partitions_in_filter);
  const bool is_full =
      parent.page.size() >= limits_.children || (is_large && parent.page.size() >= kFewestChildren);
  // The highest level that there can be takes more, so that tests' small pages do not outgrow it.
  if (!is_full || level + 1 == kMostIndexLevels) return {};
  return end_page(level + 1, child.is_continued);
}

Result<Tree> TreeWriter::finish() {
  if (tree_.entries == 0) return tree_;
  TRY(end_leaf(false));
  for (std::size_t level = 1; level + 1 < levels_.size(); ++level) {
    if (levels_[level].page.size() > 0) TRY(end_page(level, false));
  }
  tree_.index_levels = levels_.size() - 1;
  tree_.root = TRY(write_page(tree_.index_levels));
  return tree_;
}

SegmentWriter::SegmentWriter(SegmentFiles& files, std::uint64_t number, const PageLimits& limits,
                             std::optional<Codec> codec, Seconds now)
    : files_(files),
      limits_(limits),
      now_(now),
      segment_{.number = number, .codec = codec},
      blocks_(files.disk(), number),
      rows_(blocks_, limits, codec.value_or(Codec::kZstd)),
      deletions_(blocks_, limits, codec.value_or(Codec::kZstd)) {}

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

void SegmentWriter::note_suffix(BytesView suffix) {
  const BytesView bound = suffix.substr(0, Segment::kLongestBound);
  if (!std::exchange(has_rows_, true) || compare_bytes(bound, segment_.least_suffix) < 0)
    segment_.least_suffix = bound;
  if (compare_bytes(bound, segment_.greatest_suffix) > 0) segment_.greatest_suffix = bound;
}

Result<> SegmentWriter::add_row(const Key& key, const Record& record) {
  note_partition(key);
  note_suffix(key.suffix);
  const Summary summary{record.latest().timestamp, record.live_until()};
  segment_.summary.add(summary);
  segment_.earliest_visible_write =
      std::min(segment_.earliest_visible_write, record.earliest_visible_write());
  if (summary.live_until <= now_) ++segment_.dead_rows;
  if (record.marker) note_stamp(*record.marker, false);
  for (const Cell& cell : record.cells) note_stamp(cell.stamp, cell.has_value());
  return rows_.add(key, record, summary);
}

bool SegmentWriter::is_worth_copying(const Segment& source, const Page& page, const Key& next) const {
  if (source.codec != segment_.codec) return false;
  StringRoom scratch;
  const bool is_full = page.size() >= limits_.entries;
  if (!rows_.can_start_page(page.partition(0, scratch), is_full)) return false;
  const std::size_t last = page.partition_of(page.size() - 1);
  return is_full || (page.size() - page.start_of(last) >= limits_.entries_of_large_partition &&
                     !same_partition(page.partition(last, scratch), next));
}

Result<> SegmentWriter::add_page(const WholePage& whole) {
  const Page& page = whole.page();
  StringRoom scratch;
  for (std::size_t i = 0; i < whole.partitions(); ++i) {
    note_partition(page.partition(i, scratch));
    note_suffix(page.suffix(page.start_of(i), scratch));
    note_suffix(page.suffix(page.end_of(i) - 1, scratch));
  }
  segment_.summary.add(whole.summary);
  segment_.earliest_visible_write = std::min(segment_.earliest_visible_write, whole.earliest_write);
  segment_.deaths.add(whole.deaths);
  if (whole.has_values) segment_.expiries.add(whole.expiries);
  return rows_.add_page(whole);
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
                        {.latest_write = stamp.timestamp});
}

Result<SegmentPtr> SegmentWriter::finish() {
  SyncGroup unsynced(files_.disk());
  SegmentPtr segment = TRY(finish(unsynced));
  TRY(unsynced.sync());
  return segment;
}

Result<SegmentPtr> SegmentWriter::finish(SyncGroup& unsynced) {
  if (is_empty_) return nullptr;
  segment_.rows = TRY(rows_.finish());
  segment_.deletions = TRY(deletions_.finish());
  TRY(blocks_.finish(unsynced));
  segment_.bytes = blocks_.size();
  segment_.crc = blocks_.crc();
  return files_.adopt(std::move(segment_));
}

}  // namespace sibila::store
