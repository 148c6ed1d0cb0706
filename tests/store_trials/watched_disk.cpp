#include "store_trials/watched_disk.h"

namespace sibila::store::trials {
namespace {

class WatchedFile final : public disk::File {
 public:
  WatchedFile(const WatchedDisk& disk, std::string name, disk::FilePtr file)
      : disk_(disk), name_(std::move(name)), file_(std::move(file)) {}

  Result<> read(std::uint64_t offset, std::span<char> into, disk::Access& access) const override {
    disk_.watcher(WatchedDisk::Operation::kRead, name_);
    return file_->read(offset, into, access);
  }
  std::expected<void, disk::WriteError> write(std::uint64_t offset, BytesView bytes) override {
    disk_.watcher(WatchedDisk::Operation::kWrite, name_);
    return file_->write(offset, bytes);
  }
  Result<> truncate(std::uint64_t size) override { return file_->truncate(size); }
  Result<> sync() override {
    disk_.watcher(WatchedDisk::Operation::kSyncOfFile, name_);
    return file_->sync();
  }

 private:
  const WatchedDisk& disk_;
  const std::string name_;
  const disk::FilePtr file_;
};

}  // namespace

Result<disk::FilePtr> WatchedDisk::open(const std::string& name, Mode mode) {
  return std::make_shared<WatchedFile>(*this, name, TRY(memory.open(name, mode)));
}

Result<> WatchedDisk::sync() {
  watcher(Operation::kSyncOfNames, "");
  return memory.sync();
}

}  // namespace sibila::store::trials
