#include "storage/rocks_receipts.h"

#include <atomic>
#include <mutex>
#include <optional>
#include <set>

#include <rocksdb/file_system.h>
#include <rocksdb/version.h>

#include "base/file.h"
#include "base/log.h"
#include "base/text.h"
#include "storage/rocks_handles.h"

namespace sibila::storage {
namespace {

using rocksdb::IODebugContext;
using rocksdb::IOOptions;
using rocksdb::IOStatus;
using WritableFile = std::unique_ptr<rocksdb::FSWritableFile>;

constexpr const char* kReceiptEnding = ".synced";

bool is_log(const std::filesystem::path& file) {
  return file.extension() == ".log";
}

bool needs_receipt(const std::filesystem::path& file) {
  return is_log(file) || (file.filename().string().starts_with("MANIFEST-") && !file.has_extension());
}

class FileWithReceipt final : public rocksdb::FSWritableFileOwnerWrapper {
 public:
  FileWithReceipt(WritableFile file, WritableFile receipt)
      : FSWritableFileOwnerWrapper(std::move(file)), receipt_(std::move(receipt)) {}

  IOStatus Append(const rocksdb::Slice& data, const IOOptions& options, IODebugContext* debug) override {
    IOStatus status = target()->Append(data, options, debug);
    if (status.ok()) length_ += data.size();
    return status;
  }
  IOStatus Append(const rocksdb::Slice& data, const IOOptions& options,
                  const rocksdb::DataVerificationInfo& /*checksum*/, IODebugContext* debug) override {
    return Append(data, options, debug);
  }

  IOStatus Sync(const IOOptions& options, IODebugContext* debug) override {
    // Read first, since another thread may append during the sync.
    const std::uint64_t length = length_;
    IOStatus status = target()->Sync(options, debug);
    const std::lock_guard lock(mutex_);
    if (!status.ok() || !receipt_ || length <= receipted_) return status;
    receipted_ = length;
    // After part of an entry, as on a full disk, the next ones would be misread.
    if (!receipt_->Append(big_endian(length), options, debug).ok()) receipt_.reset();
    return status;
  }

 private:
  std::atomic<std::uint64_t> length_ = 0;
  std::mutex mutex_;
  WritableFile receipt_;
  std::uint64_t receipted_ = 0;
};

class FilesWithReceipts final : public rocksdb::FileSystemWrapper {
 public:
  using FileSystemWrapper::FileSystemWrapper;

  const char* Name() const override { return "sibila.Receipts"; }

  IOStatus NewWritableFile(const std::string& path, const rocksdb::FileOptions& options, WritableFile* file,
                           IODebugContext* debug) override {
    if (!needs_receipt(path)) return target()->NewWritableFile(path, options, file, debug);
    WritableFile receipt;
    // A start that was interrupted may have used the name.
    IOStatus status = remove_receipt(path);
    if (status.ok()) status = target()->NewWritableFile(path, options, file, debug);
    if (status.ok()) status = sync_folder_of(path);
    if (status.ok()) status = target()->NewWritableFile(path + kReceiptEnding, options, &receipt, debug);
    if (status.ok()) *file = std::make_unique<FileWithReceipt>(std::move(*file), std::move(receipt));
    return status;
  }

  IOStatus DeleteFile(const std::string& path, const IOOptions& options, IODebugContext* debug) override {
    const IOStatus status = needs_receipt(path) ? remove_receipt(path) : IOStatus::OK();
    return status.ok() ? target()->DeleteFile(path, options, debug) : status;
  }

 private:
  IOStatus remove_receipt(const std::string& path) {
    if (target()->FileExists(path + kReceiptEnding, {}, nullptr).IsNotFound()) return IOStatus::OK();
    const IOStatus status = target()->DeleteFile(path + kReceiptEnding, {}, nullptr);
    return status.ok() ? sync_folder_of(path) : status;
  }

  IOStatus sync_folder_of(const std::filesystem::path& path) {
    std::unique_ptr<rocksdb::FSDirectory> folder;
    const IOStatus status = target()->NewDirectory(path.parent_path(), {}, &folder, nullptr);
    return status.ok() ? folder->Fsync({}, nullptr) : status;
  }
};

/// What is wrong with the file that `receipt` is of, if anything.
std::optional<std::string> damage_of(const std::filesystem::path& file, BytesView receipt) {
  // A power cut may leave zeros in place of the last entries, or a part of one.
  std::uint64_t synced = 0;
  for (; receipt.size() >= sizeof synced; receipt.remove_prefix(sizeof synced))
    synced = std::max(synced, load_big_endian<std::uint64_t>(receipt.data()));
  std::error_code absent;
  const std::uintmax_t length = std::filesystem::file_size(file, absent);
  if (absent) return "is missing";
  if (length < synced) return fmt::format("is cut short, to {} of {} bytes", length, synced);
  return std::nullopt;
}

Failure damaged_store(const std::filesystem::path& file, std::string_view damage) {
  return fail(ErrorCode::kIo,
              "{} {}, so the data cannot be opened. Put the file back, restore a backup, or replace the node",
              file.string(), damage);
}

Result<std::filesystem::path> current_manifest(const std::filesystem::path& store) {
  const std::filesystem::path pointer = store / "CURRENT";
  if (std::error_code unreadable; !std::filesystem::exists(pointer, unreadable) && !unreadable)
    return damaged_store(pointer, "is missing");
  std::string name = TRY(read_file(pointer));
  if (!name.ends_with('\n') || !needs_receipt(name)) return damaged_store(pointer, "is damaged");
  name.pop_back();
  return store / name;
}

/// Of 000021.log or MANIFEST-000018. One counter numbers all the files of a store.
std::uint64_t number_of(const std::filesystem::path& file) {
  const std::string stem = file.stem();
  return parse_integer<std::uint64_t>(std::string_view(stem).substr(stem.find('-') + 1)).value_or(0);
}

struct Manifest {
  std::uint64_t oldest_needed_log = 0;
  std::set<std::uint64_t> table_files;
};

/// It changes nothing. If the store does not open, that is for the real opening to explain.
std::optional<Manifest> read_manifest(const rocksdb::DBOptions& options,
                                      const std::vector<rocksdb::ColumnFamilyDescriptor>& families,
                                      const std::filesystem::path& store) {
  RocksHandles rocks;
#if ROCKSDB_MAJOR >= 10
  if (!rocksdb::DB::OpenForReadOnly(options, store, families, &rocks.families, &rocks.database).ok())
    return std::nullopt;
#else
  rocksdb::DB* opened = nullptr;
  if (!rocksdb::DB::OpenForReadOnly(options, store, families, &rocks.families, &opened).ok())
    return std::nullopt;
  rocks.database.reset(opened);
#endif
  Manifest manifest;
  rocks.database->GetIntProperty(rocksdb::DB::Properties::kMinLogNumberToKeep, &manifest.oldest_needed_log);
  std::vector<rocksdb::LiveFileMetaData> tables;
  rocks.database->GetLiveFilesMetaData(&tables);
  for (const rocksdb::LiveFileMetaData& table : tables) manifest.table_files.insert(table.file_number);
  for (rocksdb::ColumnFamilyHandle* handle : rocks.families)
    rocks.database->DestroyColumnFamilyHandle(handle);
  return manifest;
}

/// For a store without receipts. A flush writes a table file, adds that to the manifest, and only then
/// deletes the log. So a crash may leave a table file that the manifest does not know, but never without the
/// oldest log that the manifest needs. Until the first flush that is the log which the opening made, just
/// before it made the manifest.
Result<> check_last_flush(const rocksdb::DBOptions& options,
                          const std::vector<rocksdb::ColumnFamilyDescriptor>& families,
                          const std::filesystem::path& path, const std::vector<std::string>& names) {
  const std::optional<Manifest> manifest = read_manifest(options, families, path.parent_path());
  if (!manifest) return {};
  const std::uint64_t needed = std::max(manifest->oldest_needed_log, number_of(path));
  if (std::ranges::any_of(names,
                          [&](const std::string& name) { return is_log(name) && number_of(name) <= needed; }))
    return {};
  for (const std::string& name : names) {
    if (name.ends_with(".sst") && !manifest->table_files.contains(number_of(name)))
      return damaged_store(path, fmt::format("is cut short: it lacks {}, whose rows are in no log", name));
  }
  return {};
}

}  // namespace

std::unique_ptr<rocksdb::Env> with_receipts(const rocksdb::Env& base) {
  return rocksdb::NewCompositeEnv(std::make_shared<FilesWithReceipts>(base.GetFileSystem()));
}

Result<> check_store(const rocksdb::DBOptions& options,
                     const std::vector<rocksdb::ColumnFamilyDescriptor>& families,
                     const std::filesystem::path& store, bool salvages) {
  rocksdb::Env& files = *options.env;
  const std::filesystem::path manifest = TRY(current_manifest(store));
  std::vector<std::string> names;
  TRY(checked(files.GetChildren(store, &names)));
  // Release 0.1.0 keeps no receipts. If it has had the store last, any that are left are out of date.
  const bool are_current = std::ranges::count(names, manifest.filename().string() + kReceiptEnding) > 0;
  if (!are_current && !salvages && std::ranges::none_of(names, is_log))
    return damaged_log(store / "*.log", "is missing");
  if (!are_current) TRY(check_last_flush(options, families, manifest, names));

  std::vector<std::filesystem::path> void_receipts;
  for (const std::string& name : names) {
    if (!name.ends_with(kReceiptEnding)) continue;
    const std::filesystem::path receipt = store / name;
    const std::filesystem::path file = store / receipt.stem();
    const std::optional<std::string> damage = damage_of(file, TRY(read_file(receipt)));
    if (!damage) continue;
    if (are_current) {
      if (!is_log(file)) return damaged_store(file, *damage);
      if (!salvages) return damaged_log(file, *damage);
      log::warning("The log {} {}. The writes that it has lost are given up", file.string(), *damage);
    }
    void_receipts.push_back(receipt);
  }
  for (const std::filesystem::path& receipt : void_receipts) TRY(checked(files.DeleteFile(receipt)));
  return {};
}

Failure damaged_log(const std::filesystem::path& log, std::string_view damage) {
  return fail(
      ErrorCode::kIo,
      "The log {} {}, and may hold acknowledged writes. Restore a backup, replace the node, or give up "
      "the writes after the damage with `sibila serve --salvage`",
      log.string(), damage);
}

}  // namespace sibila::storage
