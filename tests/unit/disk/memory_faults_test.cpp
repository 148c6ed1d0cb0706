#include <set>

#include <gmock/gmock.h>

#include "disk/memory_file_system.h"
#include "unit/support/support.h"

// The tests of power cuts are only as good as the disk's imitation of one.
namespace sibila::disk {
namespace {

using Image = MemoryFileSystem::Image;
using testing::UnorderedElementsAre;

FilePtr open_to_write(FileSystem& disk, const std::string& name) {
  return must(disk.open(name, FileSystem::Mode::kWrite));
}

/// All that a cut after `work` may leave of `before`.
std::set<Image> outcomes_of(const Image& before, const std::function<void(MemoryFileSystem&)>& work) {
  std::set<Image> outcomes;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    MemoryFileSystem disk(seed, before);
    work(disk);
    disk.restore_power();
    outcomes.insert(disk.image());
  }
  return outcomes;
}

TEST(APowerCut, SparesAllThatWasSynced) {
  const auto work = [](MemoryFileSystem& disk) {
    const FilePtr file = must(disk.open("b", FileSystem::Mode::kCreate));
    ASSERT_TRUE(file->write(0, "new"));
    must(file->sync());
    must(disk.rename("b", "a"));
    must(disk.sync());
  };
  EXPECT_THAT(outcomes_of({{"a", "old"}}, work), UnorderedElementsAre(Image{{"a", "new"}}));
}

TEST(APowerCut, SparesAnySectorsOfAWrite) {
  const Bytes before(512, 'o');
  const Bytes after(512, 'n');
  const auto work = [&](MemoryFileSystem& disk) {
    ASSERT_TRUE(open_to_write(disk, "a")->write(0, after + after));
  };
  EXPECT_THAT(outcomes_of({{"a", before + before}}, work),
              UnorderedElementsAre(Image{{"a", before + before}}, Image{{"a", before + after}},
                                   Image{{"a", after + before}}, Image{{"a", after + after}}));
}

TEST(APowerCut, MayLeaveZerosWhereAFileGrew) {
  const auto work = [](MemoryFileSystem& disk) { ASSERT_TRUE(open_to_write(disk, "a")->write(1, "y")); };
  EXPECT_THAT(outcomes_of({{"a", "x"}}, work),
              UnorderedElementsAre(Image{{"a", "x"}}, Image{{"a", "xy"}}, Image{{"a", Bytes("x\0", 2)}}));
}

TEST(APowerCut, SparesAnyOfTheChangesToNames) {
  const auto work = [](MemoryFileSystem& disk) {
    must(disk.rename("a", "c"));
    must(disk.remove("b"));
  };
  EXPECT_THAT(outcomes_of({{"a", "1"}, {"b", "2"}}, work),
              UnorderedElementsAre(Image{{"a", "1"}, {"b", "2"}}, Image{{"c", "1"}, {"b", "2"}},
                                   Image{{"a", "1"}}, Image{{"c", "1"}}));
}

TEST(APowerCut, SparesNothingThatCameAfterIt) {
  const auto work = [](MemoryFileSystem& disk) {
    disk.cut_power_after(2);
    const FilePtr file = open_to_write(disk, "a");
    for (const char* text : {"1", "2"}) {
      EXPECT_FALSE(disk.has_lost_power());
      ASSERT_TRUE(file->write(0, text));
      must(file->sync());
    }
    EXPECT_TRUE(disk.has_lost_power());
  };
  EXPECT_THAT(outcomes_of({{"a", "0"}}, work), UnorderedElementsAre(Image{{"a", "1"}}));
}

TEST(AFailedSync, IsNotMadeUpForByALaterOne) {
  const auto work = [](MemoryFileSystem& disk) {
    const FilePtr file = open_to_write(disk, "a");
    ASSERT_TRUE(file->write(0, "new"));
    disk.fails_syncs = true;
    EXPECT_FALSE(file->sync());
    disk.fails_syncs = false;
    must(file->sync());
    EXPECT_EQ(disk.image().at("a"), "new");
  };
  EXPECT_THAT(outcomes_of({{"a", "old"}}, work), UnorderedElementsAre(Image{{"a", "old"}}));
}

TEST(AFullDisk, TakesWhatFitsAndHasRoomAgainAfterARemoval) {
  MemoryFileSystem disk(1, {{"a", "123"}, {"b", "12345"}});
  disk.capacity = 10;
  const FilePtr file = open_to_write(disk, "a");
  EXPECT_TRUE(file->write(2, "abcdef").error().is_disk_full);
  EXPECT_EQ(disk.image().at("a"), "12abc");
  EXPECT_EQ(disk.space().free, 0);
  must(disk.remove("b"));
  EXPECT_EQ(disk.space().free, 5);
  EXPECT_TRUE(file->write(2, "abcdef"));
}

TEST(AColdDisk, RefusesOnlyReadsThatMayNotBlock) {
  MemoryFileSystem disk(1, {{"a", "x"}});
  disk.is_cold = true;
  Bytes byte(1, '?');
  for (const bool may_block : {false, true}) {
    Access access{.may_block = may_block};
    EXPECT_EQ(open_to_write(disk, "a")->read(0, byte, access).has_value(), may_block);
    EXPECT_NE(access.would_block, may_block);
  }
}

}  // namespace
}  // namespace sibila::disk
