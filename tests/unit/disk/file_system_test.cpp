#include <gmock/gmock.h>

#include "disk/memory_file_system.h"
#include "disk/real_file_system.h"
#include "unit/support/support.h"

namespace sibila::disk {
namespace {

using testing::HasSubstr;

class BothFileSystems : public testing::TestWithParam<std::string> {
 protected:
  FilePtr create(const std::string& name, BytesView bytes) {
    FilePtr file = must(disk_->open(name, FileSystem::Mode::kCreate));
    EXPECT_TRUE(file->write(0, bytes));
    return file;
  }

  static Result<Bytes> read(const File& file, std::uint64_t offset, std::size_t size) {
    Bytes bytes(size, '?');
    Access access;
    TRY(file.read(offset, bytes, access));
    return bytes;
  }

  TemporaryFolder folder_;
  std::unique_ptr<FileSystem> disk_ = GetParam() == "Real" ? must(open_real_file_system(folder_.path()))
                                                           : std::make_unique<MemoryFileSystem>();
};

INSTANTIATE_TEST_SUITE_P(, BothFileSystems, testing::Values("Real", "Memory"),
                         [](const auto& test) { return test.param; });

TEST_P(BothFileSystems, OverwriteExtendAndTruncate) {
  const FilePtr file = create("a", "hello");
  ASSERT_TRUE(file->write(1, "ipp"));
  ASSERT_TRUE(file->write(7, "!"));
  must(file->sync());
  EXPECT_EQ(must(read(*file, 0, 8)), Bytes("hippo\0\0!", 8));
  must(file->truncate(3));
  must(file->truncate(4));
  EXPECT_EQ(must(read(*must(disk_->open("a", FileSystem::Mode::kRead)), 1, 3)), Bytes("ip\0", 3));
}

TEST_P(BothFileSystems, KeepAFileThatIsOpenedToWriteAndEmptyOneThatIsCreated) {
  create("a", "hello");
  must(disk_->open("a", FileSystem::Mode::kWrite));
  EXPECT_EQ(must(disk_->list()), (FileSystem::Sizes{{"a", 5}}));
  create("a", "");
  EXPECT_EQ(must(disk_->list()), (FileSystem::Sizes{{"a", 0}}));
}

TEST_P(BothFileSystems, RenameOverAFileThatCanStillBeRead) {
  const FilePtr replaced = create("a", "old");
  create("b", "newer");
  create("c", "");
  must(disk_->rename("b", "a"));
  must(disk_->remove("c"));
  must(disk_->sync());
  EXPECT_EQ(must(disk_->list()), (FileSystem::Sizes{{"a", 5}}));
  EXPECT_EQ(must(read(*replaced, 0, 3)), "old");
}

TEST_P(BothFileSystems, NameTheFileInEveryError) {
  const auto names_it = HasSubstr(disk_->path_of("a"));
  EXPECT_THAT(disk_->open("a", FileSystem::Mode::kRead).error().message, names_it);
  EXPECT_THAT(disk_->open("a", FileSystem::Mode::kWrite).error().message, names_it);
  EXPECT_THAT(disk_->rename("a", "b").error().message, names_it);
  EXPECT_THAT(disk_->remove("a").error().message, names_it);
  const FilePtr file = create("a", "hello");
  EXPECT_THAT(read(*file, 3, 3).error().message, names_it);
  EXPECT_THAT(read(*file, 9, 1).error().message, names_it);
}

TEST_P(BothFileSystems, GiveOrRefuseAReadThatMayNotBlock) {
  const FilePtr file = create("a", "hello");
  Bytes bytes(5, '?');
  Access access{.may_block = false};
  const bool is_given = file->read(0, bytes, access).has_value();
  EXPECT_NE(is_given, access.would_block);
  EXPECT_EQ(is_given, bytes == "hello");
}

TEST(ARealFileSystem, NeedsItsFolder) {
  const TemporaryFolder folder;
  const std::string absent = folder.path() + "/absent";
  EXPECT_THAT(open_real_file_system(absent).error().message, HasSubstr(absent));
}

}  // namespace
}  // namespace sibila::disk
