#include "unit/faults/faulty_disk.h"

#include <fstream>

#include "base/file.h"

namespace sibila {

using rocksdb::IODebugContext;
using rocksdb::IOOptions;
using rocksdb::IOStatus;

template <typename Change>
void FaultyDisk::operate(Change change) {
  const std::lock_guard lock(mutex_);
  if (operations_left_-- == 0) {
    spared_.emplace();
    for (const auto& [path, content] : names_[random_.next() % names_.size()]) {
      const std::size_t unsynced = content->bytes.size() - content->synced;
      const std::array<std::size_t, 3> choices{0, unsynced, random_.next() % (unsynced + 1)};
      (*spared_)[path] = content->bytes.substr(0, content->synced + choices[random_.next() % choices.size()]);
    }
  }
  change();
}

class FaultyDisk::File final : public rocksdb::FSWritableFileOwnerWrapper {
 public:
  File(FaultyDisk& disk, std::unique_ptr<rocksdb::FSWritableFile> real, std::shared_ptr<Content> content,
       bool is_table)
      : FSWritableFileOwnerWrapper(std::move(real)),
        disk_(disk),
        content_(std::move(content)),
        is_whole_table_(is_table) {}

  IOStatus Append(const rocksdb::Slice& data, const IOOptions& options, IODebugContext* debug) override {
    const bool lacks_room = data.size() > disk_.room();
    if (lacks_room && std::exchange(is_whole_table_, false)) ++disk_.table_files_cut_short;
    const rocksdb::Slice fitting(data.data(), lacks_room ? data.size() / 2 : data.size());
    disk_.operate([&] { content_->bytes += fitting.ToStringView(); });
    const IOStatus status = target()->Append(fitting, options, debug);
    return lacks_room ? IOStatus::NoSpace("No space left on device") : status;
  }
  IOStatus Append(const rocksdb::Slice& data, const IOOptions& options,
                  const rocksdb::DataVerificationInfo& /*checksum*/, IODebugContext* debug) override {
    return Append(data, options, debug);
  }

  IOStatus Sync(const IOOptions& /*options*/, IODebugContext* /*debug*/) override {
    if (disk_.fails_syncs) return IOStatus::IOError("Input/output error");
    disk_.operate(
        [&] { content_->synced = disk_.ignores_syncs ? content_->synced : content_->bytes.size(); });
    return IOStatus::OK();
  }
  IOStatus Fsync(const IOOptions& options, IODebugContext* debug) override { return Sync(options, debug); }

 private:
  FaultyDisk& disk_;
  std::shared_ptr<Content> content_;
  bool is_whole_table_;
};

class FaultyDisk::Folder final : public rocksdb::FSDirectory {
 public:
  explicit Folder(FaultyDisk& disk) : disk_(disk) {}

  IOStatus Fsync(const IOOptions& /*options*/, IODebugContext* /*debug*/) override {
    disk_.operate([&] { disk_.names_.erase(disk_.names_.begin(), disk_.names_.end() - 1); });
    return IOStatus::OK();
  }
  IOStatus Close(const IOOptions& /*options*/, IODebugContext* /*debug*/) override { return IOStatus::OK(); }

 private:
  FaultyDisk& disk_;
};

class FaultyDisk::Files final : public rocksdb::FileSystemWrapper {
 public:
  explicit Files(FaultyDisk& disk) : FileSystemWrapper(Default()), disk_(disk) {}

  const char* Name() const override { return "FaultyDisk"; }

  IOStatus NewWritableFile(const std::string& path, const rocksdb::FileOptions& options,
                           std::unique_ptr<rocksdb::FSWritableFile>* file, IODebugContext* debug) override {
    if (IOStatus status = target()->NewWritableFile(path, options, file, debug); !status.ok()) return status;
    const auto content = std::make_shared<Content>();
    change_names([&](Names& names) { names[path] = content; });
    *file = std::make_unique<File>(disk_, std::move(*file), content, path.ends_with(".sst"));
    return IOStatus::OK();
  }

  IOStatus NewDirectory(const std::string& /*path*/, const IOOptions& /*options*/,
                        std::unique_ptr<rocksdb::FSDirectory>* folder, IODebugContext* /*debug*/) override {
    *folder = std::make_unique<Folder>(disk_);
    return IOStatus::OK();
  }

  IOStatus GetFreeSpace(const std::string& /*path*/, const IOOptions& /*options*/, std::uint64_t* room,
                        IODebugContext* /*debug*/) override {
    *room = disk_.room();
    return IOStatus::OK();
  }

  IOStatus RenameFile(const std::string& from, const std::string& to, const IOOptions& options,
                      IODebugContext* debug) override {
    change_names([&](Names& names) {
      if (auto moved = names.extract(from)) names[to] = moved.mapped();
    });
    return target()->RenameFile(from, to, options, debug);
  }

  IOStatus DeleteFile(const std::string& path, const IOOptions& options, IODebugContext* debug) override {
    change_names([&](Names& names) { names.erase(path); });
    return target()->DeleteFile(path, options, debug);
  }

 private:
  template <typename Change>
  void change_names(Change change) {
    disk_.operate([&] { change(disk_.names_.emplace_back(Names(disk_.names_.back()))); });
  }

  FaultyDisk& disk_;
};

FaultyDisk::FaultyDisk(std::filesystem::path folder, std::uint64_t seed)
    : folder_(std::move(folder)),
      random_(seed),
      environment_(rocksdb::NewCompositeEnv(std::make_shared<Files>(*this))) {
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder_, absent))
    names_[0][entry.path()] = std::make_shared<Content>(read_file(entry.path()).value(), entry.file_size());
}

std::uint64_t FaultyDisk::bytes_held() const {
  const std::lock_guard lock(mutex_);
  std::uint64_t held = 0;
  for (const auto& [path, content] : names_.back()) held += content->bytes.size();
  return held;
}

std::uint64_t FaultyDisk::room() const {
  const std::uint64_t all = capacity;
  return all - std::min(all, bytes_held());
}

void FaultyDisk::cut_power_after(std::uint64_t operations) {
  const std::lock_guard lock(mutex_);
  operations_left_ = operations;
}

bool FaultyDisk::has_lost_power() const {
  const std::lock_guard lock(mutex_);
  return spared_.has_value();
}

void FaultyDisk::restore_power() const {
  std::filesystem::remove_all(folder_);
  std::filesystem::create_directory(folder_);
  for (const auto& [path, bytes] : spared_.value()) std::ofstream(path, std::ios::binary) << bytes;
}

}  // namespace sibila
