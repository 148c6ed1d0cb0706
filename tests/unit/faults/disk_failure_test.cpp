#include "unit/faults/faulty_node.h"

namespace sibila {
namespace {

using testing::HasSubstr;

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

  /// Fills a disk of that size with ks.bulky, until a write is refused. Gives the refusal.
  std::string fill_disk(std::uint64_t capacity) {
    life_->run("CREATE TABLE ks.bulky (k int PRIMARY KEY, v blob)");
    disk_.capacity = capacity;
    Random random(1);
    for (int k = 0;; ++k) {
      std::string digits;
      while (digits.size() < 4000) digits += fmt::format("{:016x}", random.next());
      std::string refusal =
          life_->refusal_of(fmt::format("INSERT INTO ks.bulky (k, v) VALUES ({}, 0x{})", k, digits));
      if (!refusal.empty()) return refusal;
    }
  }

  void cut_power() {
    disk_.cut_power_after(0);
    life_.reset();
    disk_.restore_power();
  }

  /// Flips a bit of the first `text` in a file whose name ends so. Gives the file's path.
  std::string damage(std::string_view ending, std::string_view text) {
    for (const auto& [name, bytes] : disk_.image()) {
      const std::size_t at = bytes.find(text);
      if (!name.ends_with(ending) || at == Bytes::npos) continue;
      const Bytes flipped(1, static_cast<char>(bytes[at] ^ 1));
      EXPECT_TRUE(must(disk_.open(name, disk::FileSystem::Mode::kWrite))->write(at, flipped));
      return disk_.path_of(name);
    }
    throw std::runtime_error("No such file has that text");
  }

  disk::MemoryFileSystem disk_{1};
  std::optional<FaultyNode> life_{std::in_place, disk_};
};

TEST_F(DiskFailure, AFailedSyncIsNeverAcknowledgedAndNorIsALaterWrite) {
  disk_.fails_syncs = true;
  EXPECT_THAT(life_->refusal_of(insert(10)), HasSubstr("Input/output error"));
  disk_.fails_syncs = false;
  EXPECT_THAT(life_->refusal_of(insert(11)), HasSubstr("until a restart"));
  EXPECT_TRUE(has_row(9));
  EXPECT_FALSE(has_row(11));
  life_.emplace(disk_);
  EXPECT_EQ(life_->refusal_of(insert(11)), "");
  cut_power();
  life_.emplace(disk_);
  EXPECT_TRUE(has_row(9));
  EXPECT_TRUE(has_row(11));
}

TEST_F(DiskFailure, AFullDiskRefusesWritesServesReadsAndRecovers) {
  for (const bool during_flush : {false, true}) {
    disk_.capacity = 0;
    if (during_flush) EXPECT_FALSE(life_->node->store().flush());
    EXPECT_THAT(life_->refusal_of(insert(20)), HasSubstr("until there is room"));
    EXPECT_TRUE(has_row(9));
    disk_.capacity = UINT64_MAX;
    ASSERT_TRUE(comes_to_take(insert(during_flush ? 11 : 10)));
  }
  cut_power();
  life_.emplace(disk_);
  for (int k = 0; k < 12; ++k) EXPECT_TRUE(has_row(k));
}

TEST_F(DiskFailure, ADropGetsThroughOnADiskThatClientsHaveFilled) {
  constexpr std::uint64_t kCapacity = 4 << 20;
  EXPECT_THAT(fill_disk(kCapacity), HasSubstr("until there is room"));
  EXPECT_TRUE(has_row(9));
  ASSERT_TRUE(comes_to_take("DROP TABLE IF EXISTS ks.bulky"));
  EXPECT_TRUE(eventually([&] { return disk_.bytes_held() < kCapacity / 4; }));
  EXPECT_TRUE(comes_to_take(insert(10)));
}

TEST_F(DiskFailure, ANodeStartsAndServesReadsOnAFullDisk) {
  cut_power();
  disk_.capacity = 0;
  life_.emplace(disk_);
  EXPECT_TRUE(has_row(9));
  EXPECT_THAT(life_->refusal_of(insert(10)), HasSubstr("until there is room"));
}

TEST_F(DiskFailure, ADamagedSegmentIsNamedAndNeverRead) {
  life_->run("CREATE TABLE ks.notes (k int PRIMARY KEY, v text)");
  life_->run("INSERT INTO ks.notes (k, v) VALUES (1, 'a text to damage')");
  must(life_->node->store().flush());
  life_.reset();
  const std::string path = damage(".segment", "a text to damage");
  life_.emplace(disk_);
  EXPECT_THAT(life_->refusal_of("SELECT * FROM ks.notes"),
              testing::AllOf(HasSubstr("damaged"), HasSubstr(path)));
  EXPECT_TRUE(has_row(9));
}

TEST_F(DiskFailure, ADamagedLogIsNamedAndIsCutOnlyOnRequest) {
  cut_power();
  const std::string path = damage(".log", "value 7");
  for (int start = 0; start < 2; ++start)
    EXPECT_THAT(node::Node::open({.disk = &disk_}).error().message,
                HasSubstr("The log " + path + " is damaged"));
  must(node::Node::open({.salvages = true, .disk = &disk_}));
  life_.emplace(disk_);
  EXPECT_TRUE(has_row(6));
  EXPECT_FALSE(has_row(9));
}

TEST_F(DiskFailure, ADamagedManifestIsNamed) {
  life_.reset();
  const std::string path = damage("manifest", "store");
  EXPECT_THAT(node::Node::open({.disk = &disk_}).error().message, HasSubstr(path));
}

}  // namespace
}  // namespace sibila
