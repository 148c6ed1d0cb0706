#include "base/retry_log.h"
#include "store/memtable/memtable.h"
#include "unit/store/small_store.h"

// What comes of the policy, whatever its rules are.
namespace sibila::store {
namespace {

using std::chrono::seconds;

class Compactions : public SmallStore {
 protected:
  std::size_t count_reads_in(const std::function<void()>& work) {
    std::size_t reads = 0;
    disk_.watcher = [&](Operation operation, const std::string& /*name*/) {
      if (operation == Operation::kRead) ++reads;
    };
    work();
    disk_.watcher = [](Operation /*operation*/, const std::string& /*name*/) {};
    return reads;
  }

  static model::TokenRange range_of(int partition) {
    const ring::Token token = ring::token_of(big_endian(partition));
    return {token, token};
  }
};

TEST_F(Compactions, KeepFewRunsAndRewriteEachRowSeldom) {
  limits_.memtable = 1;
  must(open());
  std::map<std::string, std::uint64_t> written;
  disk_.watcher = [&](Operation operation, const std::string& name) {
    if (operation == Operation::kSyncOfFile && name.ends_with(".segment"))
      written[name] = must(disk_.list()).at(name);
  };
  for (int partition = 0; partition < 150; ++partition) {
    write_partitions(partition, partition + 1);
    ASSERT_LE(usage().runs, 12);
  }
  std::uint64_t total = 0;
  for (const auto& [name, bytes] : written) total += bytes;
  EXPECT_LT(total, 5 * usage().bytes);
  EXPECT_EQ(scan().live, 1500);
}

TEST_F(Compactions, TakeOverwrittenRowsOffTheDisk) {
  write_partitions(0, 40);
  must(store_->flush());
  const std::uint64_t once = usage().bytes;
  write_partitions(0, 40);
  must(store_->catch_up());
  EXPECT_LT(disk_.memory.bytes_held(), once * 5 / 4);
  EXPECT_EQ(scan().live, 400);
}

TEST_F(Compactions, TakeDeletedRowsOffTheDiskAndLaterTheirDeletions) {
  write_partitions(0, 40);
  must(store_->flush());
  for (int partition = 0; partition < 40; ++partition) delete_rows(partition, 0, 10);
  must(store_->catch_up());
  EXPECT_EQ(usage().entries, 0);
  EXPECT_GT(usage().bytes, 0);
  purges_ = true;
  clock_.advance(seconds(1));
  must(store_->catch_up());
  EXPECT_EQ(usage().bytes, 0);
}

TEST_F(Compactions, TakeExpiredValuesOutOfLiveRows) {
  const Bytes secret = dice_.bytes(100);
  Batch batch;
  batch.begin_partition(kTable, "k");
  for (int row = 0; row < 100; ++row) {
    batch.add_record(big_endian(row),
                     {.marker = model::Stamp{1},
                      .cells = {{.stamp = {1, 5, now() + 5}, .value = secret + dice_.bytes(100)}}});
  }
  batch.end_partition();
  must(store_->apply(batch));
  const auto is_on_disk = [&] {
    must(store_->catch_up());
    return std::ranges::any_of(disk_.memory.image(),
                               [&](const auto& file) { return file.second.contains(secret); });
  };
  EXPECT_TRUE(is_on_disk());
  clock_.advance(seconds(5));
  EXPECT_FALSE(is_on_disk());
  EXPECT_EQ(scan().live, 100);
}

TEST_F(Compactions, DeleteSegmentsThatHaveExpiredWithoutReadingThem) {
  purges_ = true;
  write_partitions(0, 40, 5);
  must(store_->flush());
  clock_.advance(seconds(6));
  EXPECT_EQ(count_reads_in([&] { must(store_->catch_up()); }), 0);
  EXPECT_EQ(usage().segments, 0);
  EXPECT_EQ(must(disk_.list()).size(), 2);
}

TEST_F(Compactions, DoNotLetWhatAnExpiredSegmentHidesComeBack) {
  purges_ = true;
  const Batch older = rows(0, 0, 10);
  write_partitions(0, 1, 5);
  must(store_->flush());
  must(store_->apply(older));
  clock_.advance(seconds(6));
  must(store_->catch_up());
  EXPECT_EQ(scan().live, 0);
}

TEST_F(Compactions, NeedLittleFreeDisk) {
  for (int run = 0; run < 3; ++run) {
    write_partitions(run * 150, (run + 1) * 150);
    must(store_->flush());
  }
  disk_.memory.capacity = disk_.memory.bytes_held() * 11 / 10;
  must(store_->compact(kTable));
  EXPECT_EQ(usage().runs, 1);
  EXPECT_EQ(scan().live, 4500);
}

TEST_F(Compactions, ThatCannotFitWriteNothingUntilTheyDo) {
  for (int run = 0; run < 4; ++run) {
    write_partitions(run * 10, (run + 1) * 10);
    must(store_->flush());
  }
  disk_.memory.capacity = disk_.memory.bytes_held() + limits_.least_segment / 2;
  disk_.watcher = [](Operation operation, const std::string& name) {
    EXPECT_NE(operation, Operation::kWrite) << name;
  };
  must(store_->catch_up());
  EXPECT_EQ(usage().runs, 4);
  disk_.watcher = [](Operation /*operation*/, const std::string& /*name*/) {};
  disk_.memory.capacity = UINT64_MAX;
  must(store_->catch_up());
  EXPECT_EQ(usage().runs, 1);
}

TEST_F(Compactions, AndFlushesLeaveRoomForADropHoweverCloselyTheyFit) {
  // On a disk of this size, what segments leave free is a little more than a new log and a manifest.
  must(must(disk_.memory.open("ballast", disk::FileSystem::Mode::kCreate))->truncate(400'000));
  for (std::uint64_t room = 12'000; room < 30'000; room += 150) {
    is_dropped_ = false;
    disk_.memory.capacity = UINT64_MAX;
    write_partitions(0, 10);
    must(store_->sync());
    disk_.memory.capacity = disk_.memory.bytes_held() + room;
    static_cast<void>(store_->catch_up());
    is_dropped_ = true;
    Batch drop;
    drop.put(kTable, "schema", "without the table");
    must(store_->apply(drop));
    ASSERT_TRUE(store_->sync() && store_->catch_up()) << "with " << room << " bytes free";
  }
}

TEST_F(Compactions, RemoveATableOnlyOnceItsDropIsSynced) {
  write_partitions(0, 1);
  must(store_->flush());
  Batch drop;
  drop.put(kTable + 1, "schema", "without the table");
  must(store_->apply(drop));
  is_dropped_ = true;
  disk_.watcher = [&](Operation operation, const std::string& name) {
    if (operation == Operation::kWrite && name.ends_with(".log")) disk_.memory.cut_power_after(0);
  };
  must(store_->catch_up());
  cut_power();
  is_dropped_ = false;
  must(open());
  EXPECT_EQ(scan().live, 10);
}

TEST_F(Compactions, LeaveAloneWhatTheyCannotShrink) {
  write_partitions(0, 40, 5);
  clock_.advance(seconds(6));
  write_partitions(40, 80);
  must(store_->catch_up());
  const disk::FileSystem::Sizes settled = must(disk_.list());
  clock_.advance(seconds(1000));
  must(store_->catch_up());
  EXPECT_EQ(must(disk_.list()), settled);
}

TEST_F(Compactions, FreeADroppedTableOnceNoSnapshotReadsIt) {
  write_partitions(0, 40);
  must(store_->flush());
  std::optional<Snapshot> reader = store_->snapshot();
  const std::size_t files = must(disk_.list()).size();
  is_dropped_ = true;
  must(store_->catch_up());
  EXPECT_EQ(must(disk_.list()).size(), files);
  reader.reset();
  must(store_->catch_up());
  EXPECT_EQ(must(disk_.list()).size(), 2);
}

TEST_F(Compactions, DropARangeForGoodWhenTheyAreTriedAgain) {
  write_partitions(0, 2);
  must(store_->flush());
  disk_.watcher = [&](Operation /*operation*/, const std::string& name) {
    disk_.memory.fails_syncs = name == "manifest.new";
  };
  const std::array dropped{range_of(0)};
  EXPECT_FALSE(store_->drop_ranges(kTable, dropped));
  disk_.watcher = [&](Operation /*operation*/, const std::string& /*name*/) {
    disk_.memory.fails_syncs = false;
  };
  must(store_->drop_ranges(kTable, dropped));
  cut_power();
  must(open());
  EXPECT_EQ(scan().live, 10);
}

TEST_F(Compactions, AndFlushesWriteManyTablesBeforeTheySyncAny) {
  constexpr TableId kTables = 10;
  Batch batch;
  for (TableId table = 1; table <= kTables; ++table) batch.put(table, "key", "value");
  must(store_->apply(batch));
  std::vector<Operation> done;
  disk_.watcher = [&](Operation operation, const std::string& name) {
    if (name.ends_with(".segment")) done.push_back(operation);
  };
  must(store_->flush());
  std::vector expected(kTables, Operation::kWrite);
  expected.resize(2 * kTables, Operation::kSyncOfFile);
  EXPECT_EQ(done, expected);
  disk_.watcher = [](Operation /*operation*/, const std::string& /*name*/) {};
}

TEST_F(Compactions, AndFlushesThatFailToSyncLeaveNoSegment) {
  write_partitions(0, 40);
  disk_.watcher = [&](Operation /*operation*/, const std::string& name) {
    disk_.memory.fails_syncs = name.ends_with(".segment");
  };
  EXPECT_FALSE(store_->flush());
  for (const auto& [name, size] : must(disk_.list())) EXPECT_FALSE(name.ends_with(".segment")) << name;
  EXPECT_EQ(scan().live, 400);
}

TEST_F(Compactions, AndFlushesShowInTheSumOfUsage) {
  EXPECT_EQ(store_->usage_before(kTable + 1).bytes, 0);
  for (int run = 0; run < 2; ++run) {
    write_partitions(0, 10);
    must(store_->flush());
    EXPECT_EQ(store_->usage_before(kTable + 1).bytes, usage().bytes);
  }
  must(store_->compact(kTable));
  EXPECT_EQ(store_->usage_before(kTable + 1).entries, 100);
  EXPECT_EQ(store_->usage_before(kTable).entries, 0);
}

TEST(RetryLog, HasALineAMinute) {
  ManualClock clock(0);
  RetryLog retries(clock);
  EXPECT_TRUE(retries.note_failure("A test", {}));
  clock.advance(seconds(59));
  EXPECT_FALSE(retries.note_failure("A test", {}));
  clock.advance(seconds(1));
  EXPECT_TRUE(retries.note_failure("A test", {}));
}

TEST_F(Compactions, TakeInAMemtableThatWasNeverLogged) {
  Memtable loaded;
  loaded.add_records(rows(0, 0, 100).bytes, 1);
  must(store_->ingest(loaded));
  EXPECT_EQ(store_->usage().log_bytes, 0);
  cut_power();
  must(open());
  EXPECT_EQ(scan().live, 100);
}

}  // namespace
}  // namespace sibila::store
