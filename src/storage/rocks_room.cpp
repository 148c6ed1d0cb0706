#include "storage/rocks_room.h"

#include <algorithm>
#include <filesystem>

#include "base/log.h"

namespace sibila::storage {
namespace {

constexpr std::string_view kNearlyFull =
    "The disk is nearly full, so writes are refused until there is room. Reads, DROP and TRUNCATE go on";

/// Compactions are paused by asking them to leave all of this quota free, which no flush ever reaches.
/// SetOptions() would not do: it writes to the full disk, and waits for a writer that may be stalled.
constexpr std::uint64_t kQuota = std::uint64_t{1} << 62;

}  // namespace

void RocksRoom::watch(const rocksdb::DB& database, std::uint64_t reserve) {
  const rocksdb::DBOptions options = database.GetDBOptions();
  const std::lock_guard lock(mutex_);
  environment_ = options.env;
  path_ = database.GetName();
  files_ = options.sst_file_manager;
  files_->SetMaxAllowedSpaceUsage(kQuota);
  std::error_code ignored;
  reserve_ = std::min<std::uint64_t>(std::filesystem::space(path_, ignored).capacity / 10, reserve);
}

Result<> RocksRoom::status() const {
  if (is_short_) return fail(ErrorCode::kIo, "{}", kNearlyFull);
  return {};
}

bool RocksRoom::are_compactions_paused() {
  const std::lock_guard lock(mutex_);
  return awaited_ > 0;
}

void RocksRoom::look() {
  const std::lock_guard lock(mutex_);
  std::uint64_t room = 0;
  if (!environment_->GetFreeSpace(path_, &room).ok()) room = UINT64_MAX;
  if (awaited_ > 0 && room >= awaited_) await(0);
  const bool is_short = room < std::max(reserve_, awaited_);
  if (is_short_.exchange(is_short) == is_short) return;
  is_short ? log::error("{}", kNearlyFull) : log::info("The disk has room again");
}

void RocksRoom::resume_compactions() {
  const std::lock_guard lock(mutex_);
  is_compaction_outdated_ = true;
  await(0);
}

void RocksRoom::OnCompactionBegin(rocksdb::DB* /*database*/, const rocksdb::CompactionJobInfo& /*info*/) {
  const std::lock_guard lock(mutex_);
  is_compaction_outdated_ = false;
}

void RocksRoom::OnCompactionCompleted(rocksdb::DB* /*database*/, const rocksdb::CompactionJobInfo& info) {
  if (!info.status.IsNoSpace()) return;
  const std::lock_guard lock(mutex_);
  // Before watch(), it is left to fail again.
  if (!files_ || is_compaction_outdated_) return;
  const std::uint64_t megabytes = (info.stats.total_input_bytes >> 20) + 1;
  log::warning("Compactions wait until the disk has {} MB free", megabytes);
  await(megabytes << 20);
}

void RocksRoom::OnBackgroundError(rocksdb::BackgroundErrorReason reason, rocksdb::Status* error) {
  if (reason == rocksdb::BackgroundErrorReason::kCompaction && error->IsNoSpace())
    *error = rocksdb::Status::OK();
}

void RocksRoom::await(std::uint64_t bytes) {
  awaited_ = bytes;
  files_->SetCompactionBufferSize(bytes > 0 ? kQuota : 0);
}

}  // namespace sibila::storage
