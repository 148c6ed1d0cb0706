#include "server/login_throttle.h"

#include <algorithm>

namespace sibila::server {
namespace {

constexpr int kMostUnderWayFromOneAddress = 64;
constexpr std::chrono::milliseconds kFirstPause{125};
constexpr int kMostDoublings = 4;
constexpr std::chrono::seconds kLongestWait{4};
constexpr std::chrono::minutes kFailuresRemembered{1};

Bytes record_key(const Bytes& address, std::string_view name) {
  return md5(name) + address;
}

std::chrono::milliseconds pause_after(int failures) {
  return kFirstPause * (1 << std::min(failures - 1, kMostDoublings));
}

}  // namespace

Result<LoginThrottle::Time::duration> LoginThrottle::begin(const Bytes& address, std::string_view name,
                                                           Time now) {
  const std::lock_guard lock(mutex_);
  const auto record = records_.find(record_key(address, name));
  const Time turn = record == records_.end() ? now : std::max(now, record->second.next_turn);
  if (turn - now > kLongestWait)
    return fail(ErrorCode::kOverloaded, "Too many logins have failed. Try again in a few seconds");
  int& under_way = under_way_by_address_[address];
  if (under_way == kMostUnderWayFromOneAddress)
    return fail(ErrorCode::kOverloaded, "Too many logins from this address are under way. Try again");
  ++under_way;
  if (record != records_.end()) record->second.next_turn = turn + pause_after(record->second.failures);
  return turn - now;
}

void LoginThrottle::end(const Bytes& address, std::string_view name, Outcome outcome, Time now) {
  const std::lock_guard lock(mutex_);
  if (--under_way_by_address_.at(address) == 0) under_way_by_address_.erase(address);
  if (outcome == Outcome::kRight) records_.erase(record_key(address, name));
  if (outcome != Outcome::kWrong) return;
  std::erase_if(records_,
                [&](const auto& entry) { return now - entry.second.next_turn > kFailuresRemembered; });
  Record& record = records_[record_key(address, name)];
  record.next_turn = std::max(record.next_turn, now + pause_after(++record.failures));
}

}  // namespace sibila::server
