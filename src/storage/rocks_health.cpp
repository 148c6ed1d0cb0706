#include "storage/rocks_health.h"

#include "base/log.h"

namespace sibila::storage {
namespace {

bool will_pass(const rocksdb::Status& failure) {
  return failure.IsNoSpace() && failure.severity() <= rocksdb::Status::kHardError;
}

Failure refusal_for(const rocksdb::Status& failure) {
  if (will_pass(failure))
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
  // OnBackgroundError() has heard of a full disk, which may have passed already.
  if (!outcome.IsNoSpace()) record(outcome);
  return refusal_for(outcome);
}

void RocksHealth::record(const rocksdb::Status& failure) {
  const std::lock_guard lock(mutex_);
  if (has_failed_ && (will_pass(failure) || !will_pass(failure_))) return;
  failure_ = failure;
  has_failed_ = true;
  log::error("{}", refusal_for(failure).error().message);
}

void RocksHealth::OnStallConditionsChanged(const rocksdb::WriteStallInfo& info) {
  const auto weight = [](rocksdb::WriteStallCondition state) {
    return state == rocksdb::WriteStallCondition::kNormal ? 0 : 1;
  };
  stalled_families_ += weight(info.condition.cur) - weight(info.condition.prev);
}

void RocksHealth::OnBackgroundError(rocksdb::BackgroundErrorReason /*reason*/, rocksdb::Status* error) {
  if (error->severity() >= rocksdb::Status::kHardError) record(*error);
}

void RocksHealth::OnErrorRecoveryEnd(const rocksdb::BackgroundErrorRecoveryInfo& info) {
  const std::lock_guard lock(mutex_);
  if (!has_failed_ || !info.new_bg_error.ok() || info.old_bg_error.severity() < rocksdb::Status::kHardError)
    return;
  has_recovered_ = true;
  has_failed_ = false;
  log::info("Writes are taken again");
}

void RocksHealth::OnMemTableSealed(const rocksdb::MemTableInfo& /*info*/) {
  // A new log begins. If it reached the disk before the end of the last, a power cut would leave a hole.
  if (rocksdb::DB* database = database_; database != nullptr && !has_failed_)
    static_cast<void>(note(database->SyncWAL()));
}

}  // namespace sibila::storage
