#include "storage/rocks_room.h"

#include <algorithm>
#include <filesystem>

#include "base/log.h"

namespace sibila::storage {
namespace {

constexpr std::string_view kNearlyFull =
    "The disk is nearly full, so writes are refused until there is room. Reads, DROP and TRUNCATE go on";

}  // namespace

void RocksRoom::watch(const RocksHandles& rocks, std::uint64_t reserve) {
  const std::lock_guard lock(pausing_);
  rocks_ = &rocks;
  may_pause_ = true;
  std::error_code ignored;
  reserve_ = std::min<std::uint64_t>(std::filesystem::space(rocks.database->GetName(), ignored).capacity / 10,
                                     reserve);
  look();
}

void RocksRoom::stop() {
  const std::lock_guard lock(pausing_);
  may_pause_ = false;
}

Result<> RocksRoom::status() const {
  if (is_short_) return fail(ErrorCode::kIo, "{}", kNearlyFull);
  return {};
}

void RocksRoom::look() {
  const bool is_short = has_paused_compactions() || free_bytes() < reserve_;
  if (is_short_.exchange(is_short) == is_short) return;
  is_short ? log::error("{}", kNearlyFull) : log::info("The disk has room again");
}

void RocksRoom::resume_compactions() {
  await(0);
}

void RocksRoom::resume_compactions_if_they_fit() {
  if (has_paused_compactions() && free_bytes() >= awaited_) resume_compactions();
}

void RocksRoom::OnCompactionCompleted(rocksdb::DB* /*database*/, const rocksdb::CompactionJobInfo& info) {
  if (!info.status.IsNoSpace()) return;
  const std::uint64_t size = std::max<std::uint64_t>(info.stats.total_input_bytes, 1);
  log::warning("Compactions wait until the disk has {} MB free", (size >> 20) + 1);
  await(size);
}

void RocksRoom::OnBackgroundError(rocksdb::BackgroundErrorReason reason, rocksdb::Status* error) {
  if (reason == rocksdb::BackgroundErrorReason::kCompaction && error->IsNoSpace())
    *error = rocksdb::Status::OK();
}

std::uint64_t RocksRoom::free_bytes() const {
  std::uint64_t room = 0;
  return rocks_->database->GetEnv()->GetFreeSpace(rocks_->database->GetName(), &room).ok() ? room
                                                                                           : UINT64_MAX;
}

void RocksRoom::await(std::uint64_t bytes) {
  const std::lock_guard lock(pausing_);
  if (!may_pause_) return;
  const bool pauses = bytes > 0;
  if ((awaited_.exchange(bytes) > 0) == pauses) return;
  // This also lifts write stalls. The option holds even if there is no room to record it.
  for (rocksdb::ColumnFamilyHandle* family : rocks_->families) {
    rocks_->database->SetOptions(family, {{"disable_auto_compactions", pauses ? "true" : "false"}})
        .PermitUncheckedError();
  }
  look();
}

}  // namespace sibila::storage
