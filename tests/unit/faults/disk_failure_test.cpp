#include <fstream>

#include "base/file.h"
#include "unit/faults/faulty_node.h"

namespace sibila {
namespace {

using testing::HasSubstr;

constexpr std::uint64_t kMegabyte = 1 << 20;

class DiskFailure : public testing::Test {
 protected:
  DiskFailure() {
    life_->run("CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy'}");
    life_->run("CREATE TABLE ks.t (k int PRIMARY KEY, v text)");
    for (int k = 0; k < 10; ++k) life_->run(insert(k));
  }

  static std::string insert(int k) {
    return fmt::format("INSERT INTO ks.t (k, v) VALUES ({0}, 'value {0}')", k);
  }
  bool has_row(int k) { return !life_->run(fmt::format("SELECT v FROM ks.t WHERE k = {}", k)).empty(); }

  bool comes_to_take(const std::string& cql) {
    return eventually([&] { return life_->refusal_of(cql).empty(); });
  }

  /// Writes four files of ks.bulky, the last over the first, and leaves no room to merge them.
  void starve_a_compaction() {
    life_->run("CREATE TABLE ks.bulky (k int PRIMARY KEY, v blob)");
    Random random(1);
    for (int file = 0; file < 4; ++file) {
      for (int k = 0; k < 1100; ++k) {
        std::string digits;
        while (digits.size() < 2000) digits += fmt::format("{:016x}", random.next());
        life_->run(
            fmt::format("INSERT INTO ks.bulky (k, v) VALUES ({}, 0x{})", k + 1100 * (file % 3), digits));
      }
      if (file == 3) life_->disk.capacity = life_->disk.bytes_held() + 7 * kMegabyte / 4;
      must(life_->node->storage().flush());
    }
    ASSERT_TRUE(eventually([&] { return life_->disk.table_files_cut_short > 0; }));
  }

  void cut_power() {
    life_->disk.cut_power_after(0);
    life_->close();
    life_->disk.restore_power();
  }

  /// Flips a bit `where` through the file, or in the first `text` from there on. Gives the file's path.
  std::string damage_largest(const char* extension, double where, std::string_view text = "") const {
    std::map<std::uintmax_t, std::string> by_size;
    for (const auto& entry : std::filesystem::directory_iterator(folder_.path() + "/store")) {
      if (entry.path().filename().string().contains(extension)) by_size[entry.file_size()] = entry.path();
    }
    const std::string path = by_size.rbegin()->second;
    Bytes bytes = must(read_file(path));
    bytes.at(bytes.find(text, static_cast<std::size_t>(static_cast<double>(bytes.size()) * where))) ^= 1;
    std::ofstream(path, std::ios::binary) << bytes;
    return path;
  }

  TemporaryFolder folder_;
  std::optional<FaultyNode> life_{std::in_place, folder_, 1};
};

TEST_F(DiskFailure, AFailedSyncIsNeverAcknowledgedAndNorIsALaterWrite) {
  life_->disk.fails_syncs = true;
  EXPECT_THAT(life_->refusal_of(insert(10)), HasSubstr("Input/output error"));
  life_->disk.fails_syncs = false;
  EXPECT_THAT(life_->refusal_of(insert(11)), HasSubstr("until a restart"));
  EXPECT_TRUE(has_row(9));
  EXPECT_FALSE(has_row(11));
  life_.emplace(folder_, 2);
  EXPECT_EQ(life_->refusal_of(insert(11)), "");
  EXPECT_TRUE(has_row(9));
}

TEST_F(DiskFailure, AFullDiskRefusesWritesServesReadsAndRecovers) {
  for (const bool during_flush : {false, true}) {
    life_->disk.capacity = 0;
    if (during_flush) EXPECT_FALSE(life_->node->storage().flush());
    EXPECT_THAT(life_->refusal_of(insert(20)), HasSubstr("until there is room"));
    EXPECT_TRUE(has_row(9));
    life_->disk.capacity = UINT64_MAX;
    ASSERT_TRUE(comes_to_take(insert(during_flush ? 11 : 10)));
  }
  cut_power();
  life_.emplace(folder_, 2);
  for (int k = 0; k < 12; ++k) EXPECT_TRUE(has_row(k));
}

TEST_F(DiskFailure, ADropMakesRoomForACompactionThatDidNotFit) {
  starve_a_compaction();
  ASSERT_TRUE(comes_to_take("DROP TABLE IF EXISTS ks.bulky"));
  EXPECT_TRUE(eventually([&] { return life_->disk.bytes_held() < kMegabyte; }));
  life_->disk.capacity = UINT64_MAX;
  EXPECT_TRUE(comes_to_take(insert(10)));
  EXPECT_TRUE(has_row(9));
}

TEST_F(DiskFailure, ACompactionThatDidNotFitIsTriedAgainOnlyOnceItFits) {
  starve_a_compaction();
  EXPECT_TRUE(eventually([&] { return life_->refusal_of(insert(10)).contains("until there is room"); }));
  // RocksDB's own retry comes after a second.
  std::this_thread::sleep_for(std::chrono::milliseconds(1500));
  EXPECT_EQ(life_->disk.table_files_cut_short, 1);
  life_->disk.capacity = UINT64_MAX;
  EXPECT_TRUE(eventually([&] { return life_->disk.bytes_held() < 4 * kMegabyte; }));
  EXPECT_TRUE(comes_to_take(insert(10)));
}

TEST_F(DiskFailure, ADropGetsThroughHoweverManyFilesAwaitACompaction) {
  starve_a_compaction();
  // Room for small flushes, and not for the compaction.
  ASSERT_TRUE(eventually([&] { return life_->disk.room() > kMegabyte; }));
  storage::Storage& storage = life_->node->storage();
  for (int file = 0; file < 50; ++file) {
    storage::Batch batch;
    batch.erase(storage::Family::kLive, "a key of no table");
    must(storage.write(batch));
    must(storage.flush());
  }
  ASSERT_TRUE(storage.is_stalled());
  ASSERT_TRUE(comes_to_take("DROP TABLE IF EXISTS ks.bulky"));
  EXPECT_TRUE(eventually([&] { return life_->disk.bytes_held() < kMegabyte; }));
}

TEST_F(DiskFailure, ADiscardThatAwaitsRoomDoesNotPileUpFiles) {
  starve_a_compaction();
  storage::Storage& storage = life_->node->storage();
  // A little of the bulky table, which takes the same compaction.
  const Bytes table = big_endian(life_->node->replica().schema()->find_table("ks", "bulky")->generation);
  for (int tries = 0; tries < 50; ++tries) {
    ASSERT_TRUE(eventually([&] {
      storage::Batch batch;
      batch.erase(storage::Family::kLive, "a key of no table");
      return life_->disk.room() > kMegabyte && storage.write(batch);
    }));
    EXPECT_FALSE(storage.discard(storage::Family::kLive, table + "a", table + "b"));
  }
  EXPECT_FALSE(storage.is_stalled());
}

TEST_F(DiskFailure, ADamagedTableFileIsNamedAndNeverRead) {
  for (int k = 10; k < 2000; ++k) life_->run(insert(k));
  life_->close();
  const std::string path = damage_largest(".sst", 0.1);
  life_.emplace(folder_, 2);
  EXPECT_THAT(life_->refusal_of("SELECT * FROM ks.t"), testing::AllOf(HasSubstr("damaged"), HasSubstr(path)));
}

TEST_F(DiskFailure, ADamagedLogIsNamedAndIsCutOnlyOnRequest) {
  cut_power();
  const std::string path = damage_largest(".log", 0, "value 7");
  for (int start = 0; start < 2; ++start)
    EXPECT_THAT(node::Node::open({.data_folder = folder_.path()}).error().message,
                HasSubstr("The log " + path + " is damaged"));
  must(node::Node::open({.data_folder = folder_.path(), .salvages = true}));
  life_.emplace(folder_, 2);
  EXPECT_TRUE(has_row(0));
  EXPECT_FALSE(has_row(9));
}

TEST_F(DiskFailure, ADamagedManifestIsNamed) {
  life_->close();
  const std::string path = damage_largest("MANIFEST", 0.5);
  EXPECT_THAT(node::Node::open({.data_folder = folder_.path()}).error().message, HasSubstr(path));
}

}  // namespace
}  // namespace sibila
