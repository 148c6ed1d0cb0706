#include "disk/memory_file_system.h"
#include "store/memtable/memtable.h"
#include "store/merge/cursor.h"
#include "store/store.h"
#include "unit/support/support.h"

namespace sibila::store {
namespace {

constexpr TableId kSharedTable = 1;
constexpr int kWriters = 3;
constexpr int kBatchesOfWriter = 300;
constexpr int kSharedPartitions = 4;

/// In every partition, a writer adds the row of the batch's number and deletes its row before: a queue of
/// one.
Batch step_of(int writer, int number) {
  const auto suffix = [&](int row) { return big_endian(writer) + big_endian(row); };
  Batch batch;
  for (int partition = 0; partition < kSharedPartitions; ++partition) {
    batch.begin_partition(kSharedTable, big_endian(partition));
    batch.add_record(suffix(number), {.marker = model::Stamp{number}});
    if (partition % 2 == 0) {
      batch.add_deletion(suffix(number - 1), suffix(number), {number, 0});
    } else {
      batch.add_record(suffix(number - 1), {.marker = model::Stamp{.timestamp = number, .expires_at = 0}});
    }
    batch.end_partition();
  }
  return batch;
}

using Progress = std::array<int, kWriters>;

/// The last batch of each writer, which must be all that is live of it, in every partition.
Progress progress_in(Store& store) {
  std::array<std::vector<int>, kWriters> live;
  Snapshot snapshot = store.snapshot();
  Cursor cursor(snapshot, kSharedTable);
  for (must(cursor.open(kFirstKey, kLastKey)); cursor.is_valid();) {
    ByteReader suffix(cursor.key().suffix);
    const int writer = suffix.take_big_endian<int>();
    const bool is_live = must(cursor.record())->live_until() > 1;
    if (is_live) live.at(writer).push_back(suffix.take_big_endian<int>());
    must(is_live ? cursor.next() : cursor.pass_dead(1));
  }
  Progress progress{};
  for (int writer = 0; writer < kWriters; ++writer) {
    if (live[writer].empty()) continue;
    progress[writer] = live[writer].front();
    EXPECT_EQ(live[writer], std::vector(kSharedPartitions, progress[writer]));
  }
  return progress;
}

TEST(Threads, SeeWholeBatchesInOrderAndAPowerCutSparesThoseThatWereSynced) {
  disk::MemoryFileSystem disk(1);
  const Limits limits{.memtable = 32 << 10, .least_segment = 512, .least_tier = 512, .pages = {.entries = 8}};
  std::unique_ptr<Store> store = must(Store::open(disk, system_clock(), {.limits = limits, .creates = true}));
  store->start([](TableId /*table*/) { return Retention{.expired = 1, .purge_before = 1}; });
  std::array<std::atomic<int>, kWriters> applied{};
  Progress synced{};

  const auto write = [&](int writer) {
    for (int number = 1; number <= kBatchesOfWriter; ++number) {
      if (store->is_stalled()) must(store->await_flush());
      must(store->apply(step_of(writer, number)));
      applied[writer] = number;
      if (number % 7 != writer) continue;
      must(number % 10 == 0 ? store->flush() : store->sync());
      if (!disk.has_lost_power()) synced[writer] = number;
      if (writer == 0 && number == 210) disk.cut_power_after(3);
    }
  };
  const auto read = [&] {
    for (Progress least{}; std::ranges::min(least) < kBatchesOfWriter && !testing::Test::HasFailure();) {
      for (int writer = 0; writer < kWriters; ++writer)
        least[writer] = std::max<int>(least[writer], applied[writer]);
      const Progress seen = progress_in(*store);
      EXPECT_TRUE(std::ranges::equal(seen, least, std::greater_equal()));
      least = seen;
    }
  };
  std::vector<std::jthread> threads;
  for (int reader = 0; reader < 2; ++reader) threads.emplace_back(read);
  for (int writer = 0; writer < kWriters; ++writer) threads.emplace_back(write, writer);
  threads.clear();

  store.reset();
  disk.restore_power();
  store = must(Store::open(disk, system_clock(), {.limits = limits}));
  EXPECT_TRUE(std::ranges::equal(progress_in(*store), synced, std::greater_equal()));
}

TEST(Threads, MayAddTheirBatchesToAMemtableInAnyOrder) {
  std::array<Sequence, 4> order{1, 2, 3, 4};
  do {
    const auto memtable = std::make_shared<Memtable>();
    for (const Sequence sequence : order) {
      Batch batch;
      batch.begin_partition(kSharedTable, "k");
      batch.add_record("row", {.cells = {{.column = static_cast<schema::ColumnId>(sequence)}}});
      batch.end_partition();
      memtable->add_records(batch.bytes, sequence);
    }
    for (const Sequence sequence : order) {
      Snapshot snapshot{std::make_shared<const Version>(Version{.active = memtable}), sequence};
      Cursor cursor(snapshot, kSharedTable);
      must(cursor.open(kFirstKey, kLastKey));
      const Record& record = *must(cursor.record());
      ASSERT_EQ(record.cells.size(), sequence);
      ASSERT_EQ(record.cells.back().column, sequence);
    }
  } while (std::ranges::next_permutation(order).found);
}

}  // namespace
}  // namespace sibila::store
