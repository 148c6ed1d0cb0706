#include "storage/rocks_health.h"

#include "base/log.h"

namespace sibila::storage {
namespace {

Failure refusal_for(const rocksdb::Status& failure) {
  if (failure.IsNoSpace())
    return fail(ErrorCode::kIo, "The disk is full, so writes are refused until there is room. Reads go on");
  return fail(ErrorCode::kIo, "Writes are refused until a restart. {}", checked(failure).error().message);
}

}  // namespace

Result<> RocksHealth::status() const {
  if (!has_failed_) return {};
  const std::lock_guard lock(mutex_);
  return refusal_for(failure_);
}

Result<> RocksHealth::note(const rocksdb::Status& outcome) {
  if (outcome.ok()) return {};
  const std::lock_guard lock(mutex_);
  if (!has_failed_) {
    failure_ = outcome;
    has_failed_ = true;
    log::error("{}", refusal_for(outcome).error().message);
  }
  return refusal_for(failure_);
}

void RocksHealth::resume_after_full_disk() {
  if (const std::lock_guard lock(mutex_); !has_failed_ || !failure_.IsNoSpace()) return;
  if (!database_.load()->Resume().ok()) return;
  has_failed_ = false;
  log::info("Writes are taken again");
}

void RocksHealth::OnStallConditionsChanged(const rocksdb::WriteStallInfo& info) {
  const auto weight = [](rocksdb::WriteStallCondition state) {
    return state == rocksdb::WriteStallCondition::kNormal ? 0 : 1;
  };
  stalled_families_ += weight(info.condition.cur) - weight(info.condition.prev);
}

void RocksHealth::OnBackgroundError(rocksdb::BackgroundErrorReason /*reason*/, rocksdb::Status* error) {
  // RocksDB resumes from nothing worse than this.
  if (error->IsNoSpace()) *error = rocksdb::Status(*error, rocksdb::Status::kHardError);
  static_cast<void>(note(*error));
}

void RocksHealth::OnErrorRecoveryBegin(rocksdb::BackgroundErrorReason /*reason*/, rocksdb::Status /*error*/,
                                       bool* by_itself) {
  *by_itself = false;
}

void RocksHealth::OnMemTableSealed(const rocksdb::MemTableInfo& /*info*/) {
  // A new log begins. If it reached the disk before the end of the last, a power cut would leave a hole.
  if (rocksdb::DB* database = database_; database != nullptr && !has_failed_)
    static_cast<void>(note(database->SyncWAL()));
}

}  // namespace sibila::storage
