#include "disk/memory_file_system.h"
#include "store/compaction/rewriter.h"
#include "unit/store/random_records.h"

namespace sibila::store {
namespace {

/// The same runs are merged twice: once as if it were not known how they were written, so that no page is
/// copied.
class TwoMerges {
 public:
  explicit TwoMerges(Dice& dice) : dice_(dice) {
    for (int number = 0; number < kPartitions; ++number) partitions_.push_back(big_endian(number));
    for (int run = 0; run < 3; ++run) add_run();
    if (dice.one_in(4)) dropped_.push_back({key_of(3).token, key_of(5).token});
    copied_ = merge(runs_);
    // A copy of a segment must not outlive it.
    Runs unlike = runs_;
    for (RunPtr& run : unlike) {
      Segment unknown = *run->segments.front();
      unknown.codec.reset();
      run = std::make_shared<const Run>(Run{run->id, {}, {std::make_shared<const Segment>(unknown)}});
    }
    decoded_ = merge(unlike);
  }

  const SegmentPtr& copied() const { return copied_; }
  const SegmentPtr& decoded() const { return decoded_; }

  /// Reads each partition by itself, so by the filters and the index.
  std::vector<Bytes> entries_in(const SegmentPtr& segment, Cursor::Direction direction) {
    Snapshot snapshot =
        snapshot_of(files_, kTable, {std::make_shared<const Run>(Run{.segments = {segment}})});
    Cursor cursor(snapshot, kTable);
    std::vector<Bytes> entries;
    for (int partition = 0; partition < kPartitions; ++partition) {
      const Key start = key_of(partition);
      for (must(cursor.open(start, start.with(kEndOfPartition), direction)); cursor.is_valid();
           must(cursor.next())) {
        encode_record(*must(cursor.record()), entries.emplace_back());
        entries.back().append(cursor.key().partition).append(cursor.key().suffix);
      }
    }
    return entries;
  }

  /// The merges write smaller pages than their inputs have, so a large one has been copied.
  std::size_t count_entries_copied(const SegmentPtr& segment) {
    Snapshot snapshot =
        snapshot_of(files_, kTable, {std::make_shared<const Run>(Run{.segments = {segment}})});
    Cursor cursor(snapshot, kTable);
    std::size_t entries = 0;
    for (must(cursor.open(kFirstKey, kLastKey)); cursor.is_valid(); must(cursor.next())) {
      const auto ahead = cursor.page_ahead();
      if (ahead && ahead->page.size() > kMergedPages.entries) entries += ahead->page.size();
    }
    return entries;
  }

 private:
  static constexpr TableId kTable = 1;
  static constexpr int kPartitions = 12;
  static constexpr Seconds kNow = 100;
  static constexpr PageLimits kInputPages{.entries = 8, .entries_of_large_partition = 3, .large_value = 50};
  static constexpr PageLimits kMergedPages{
      .entries = 7, .entries_of_large_partition = 3, .large_value = 50, .children = 3};

  Key key_of(int partition) const { return ordered_key(partitions_[partition]); }

  Record any_row() {
    model::Stamp stamp{.timestamp = dice_.between(1, 1000)};
    if (dice_.one_in(2)) stamp.expires_at = kNow + dice_.between(0, 30);
    Record record{.marker = stamp};
    record.cells.push_back({.stamp = stamp, .value = record.own(dice_.bytes(dice_.one_in(50) ? 60 : 4))});
    if (dice_.one_in(50)) record.cells.push_back({1, Cell::Kind::kTombstone, {5, 0, kNow - 1}});
    if (dice_.one_in(50)) record.cells.front().stamp.timestamp += 2000;
    return record;
  }

  void add_run() {
    SegmentWriter writer(files_, ++number_, kInputPages, Codec::kZstd, 0);
    for (int partition = 0; partition < kPartitions; ++partition) {
      if (partition != 0 && dice_.one_in(2)) continue;
      const auto first = dice_.between(0, 60);
      for (auto row = first, end = first + dice_.between(1, 30); row < end; ++row)
        must(writer.add_row(key_of(partition).with(big_endian(row)), any_row()));
      if (!dice_.one_in(10)) continue;
      must(writer.add_deletion({Position(key_of(partition)), big_endian(first + 9), {500, kNow}}));
    }
    runs_.push_back(std::make_shared<const Run>(Run{number_, {}, {must(writer.finish())}}));
  }

  SegmentPtr merge(const Runs& runs) {
    Snapshot inputs = snapshot_of(files_, kTable, runs);
    const Rewriter::Task task{kTable, {.expired = kNow, .purge_before = kNow}, dropped_};
    Rewriter rewriter(inputs, inputs, task);
    SegmentWriter writer(files_, ++number_, kMergedPages, Codec::kZstd, kNow);
    must(rewriter.open());
    must(rewriter.write_some(writer, UINT64_MAX));
    return must(writer.finish());
  }

  Dice& dice_;
  disk::MemoryFileSystem disk_;
  SegmentFiles files_{disk_, 1 << 20};
  std::uint64_t number_ = 0;
  std::vector<Bytes> partitions_;
  std::vector<model::TokenRange> dropped_;
  Runs runs_;
  SegmentPtr copied_;
  SegmentPtr decoded_;
};

auto summaries_of(const Segment& segment) {
  return std::tuple(segment.first.partition, segment.last.partition, segment.rows.entries,
                    segment.deletions.entries, segment.summary.latest_write, segment.summary.live_until,
                    segment.least_suffix, segment.greatest_suffix, segment.earliest_visible_write,
                    segment.dead_rows, segment.expiries.first, segment.expiries.last, segment.deaths.first,
                    segment.deaths.last);
}

TEST(WholePages, AreCopiedOnlyWhereDecodingThemWouldGiveTheSame) {
  std::size_t entries_copied = 0;
  for_seeds(300, [&](Dice& dice) {
    TwoMerges merges(dice);
    EXPECT_EQ(summaries_of(*merges.copied()), summaries_of(*merges.decoded()));
    for (const auto direction : {Cursor::Direction::kForwards, Cursor::Direction::kBackwards})
      EXPECT_EQ(merges.entries_in(merges.copied(), direction),
                merges.entries_in(merges.decoded(), direction));
    EXPECT_EQ(merges.count_entries_copied(merges.decoded()), 0);
    entries_copied += merges.count_entries_copied(merges.copied());
  });
  EXPECT_GT(entries_copied, 1000);
}

}  // namespace
}  // namespace sibila::store
