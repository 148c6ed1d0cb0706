#include "store/log/format.h"
#include "unit/store/small_store.h"

namespace sibila::store {
namespace {

using testing::HasSubstr;

class Log : public SmallStore {
 protected:
  Bytes log_bytes() const { return disk_.memory.image().at(name_); }

  void replace_log(BytesView bytes) {
    store_.reset();
    ASSERT_TRUE(must(disk_.open(name_, disk::FileSystem::Mode::kCreate))->write(0, bytes));
  }

  void write_and_sync(int first, int end) {
    for (int row = first; row < end; ++row) {
      must(store_->apply(rows(0, row, row + 1)));
      must(store_->sync());
    }
  }

  const std::string name_ = log_name(1);
};

TEST_F(Log, HasTheseBytes) {
  Batch batch;
  batch.begin_partition(7, "k");
  batch.end_partition();
  batch.clock = 9;
  must(store_->apply(batch));
  must(store_->sync());
  const Bytes bytes = log_bytes();
  // The first mark has the length after the sync, and the second still that of the header.
  EXPECT_EQ(to_hex(bytes.substr(0, kMarkSize)), "00000000000020255dfbb36f3a60dc6b");
  EXPECT_EQ(to_hex(bytes.substr(kMarkSector, kMarkSize)), "00000000000020004cb7176fac88e0a9");
  EXPECT_EQ(to_hex(bytes.substr(kLogHeaderSize)),
            "2f9020ef00d9a67f"  // The checksum.
            "0000000000000005"  // Five bytes,
            "0000000000000001"  // the first batch,
            "0000000000000009"  // its clock.
            "0207016b00");
}

TEST_F(Log, OutlivesTheProcessOnceItIsWritten) {
  write_partitions(0, 1);
  must(store_->write_log());
  EXPECT_FALSE(store_->is_synced());
  must(open());
  EXPECT_EQ(scan().live, 10);
  // Readers have now seen it.
  EXPECT_TRUE(store_->is_synced());
  cut_power();
  must(open());
  EXPECT_EQ(scan().live, 10);
}

TEST_F(Log, TakesAnyTornTailForNoDamage) {
  write_and_sync(0, 3);
  const std::size_t synced = log_bytes().size();
  must(store_->apply(rows(0, 3, 4)));
  must(store_->write_log());
  const Bytes whole = log_bytes();
  for (std::size_t size = synced; size < whole.size() - 2; size += 7) {
    for (const Bytes& rest : {Bytes(), Bytes(4096, '\0'), dice_.bytes(300)}) {
      replace_log(whole.substr(0, size) + rest);
      must(open());
      ASSERT_EQ(scan().live, 3);
    }
  }
  write_and_sync(10, 11);
  must(open());
  EXPECT_EQ(scan().live, 4);
}

TEST_F(Log, NeverTakesAFlippedBitForATornTail) {
  write_and_sync(0, 2);
  const Bytes whole = log_bytes();
  for (std::size_t at = kLogHeaderSize; at < whole.size(); ++at) {
    Bytes flipped = whole;
    flipped[at] = static_cast<char>(flipped[at] ^ 1 << at % 8);
    replace_log(flipped);
    const Result<> opened = open();
    ASSERT_FALSE(opened) << "at " << at;
    ASSERT_THAT(opened.error().message, HasSubstr(disk_.path_of(name_)));
  }
}

TEST_F(Log, IsSalvagedUpToItsDamage) {
  write_and_sync(0, 20);
  const std::size_t sound = log_bytes().size();
  write_and_sync(20, 40);
  replace_log(log_bytes().replace(sound, 512, 512, '\0'));
  EXPECT_THAT(open().error().message, HasSubstr("--salvage"));
  must(open({.salvages = true}));
  EXPECT_EQ(scan().live, 20);
}

TEST_F(Log, RefusesWritesAfterAFailedSyncUntilARestart) {
  write_partitions(0, 1);
  disk_.memory.fails_syncs = true;
  EXPECT_FALSE(store_->sync());
  disk_.memory.fails_syncs = false;
  EXPECT_FALSE(store_->sync());
  EXPECT_FALSE(store_->flush());
  EXPECT_THAT(store_->apply(rows(1, 0, 1)).error().message, HasSubstr("until a restart"));
  // The restart finds the batch in the system's cache, and has to write it again.
  must(open());
  EXPECT_EQ(scan().live, 10);
  cut_power();
  must(open());
  EXPECT_EQ(scan().live, 10);
}

TEST_F(Log, KeepsWhatAFullDiskRefusedUntilThereIsRoom) {
  disk_.memory.capacity = disk_.memory.bytes_held() + 100;
  write_partitions(0, 1);
  EXPECT_FALSE(store_->sync());
  EXPECT_THAT(store_->apply(rows(1, 0, 1)).error().message, HasSubstr("until there is room"));
  disk_.memory.capacity = UINT64_MAX;
  write_partitions(2, 3);
  must(store_->sync());
  cut_power();
  must(open());
  EXPECT_EQ(scan().live, 20);
}

}  // namespace
}  // namespace sibila::store
