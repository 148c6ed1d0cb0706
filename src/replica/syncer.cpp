#include "replica/syncer.h"

#include <chrono>
#include <utility>

#include "base/worker.h"

namespace sibila::replica {
namespace {

constexpr std::chrono::seconds kSyncPeriod{1};

}  // namespace

Syncer::Syncer(store::Store& store, bool threaded, SyncScheduler schedule)
    : store_(store), threaded_(threaded), schedule_(std::move(schedule)) {
  if (threaded) thread_ = std::thread([this] { sync_in_background(); });
}

void Syncer::stop() {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    is_stopping_ = true;
  }
  wanted_.notify_one();
  thread_.join();
}

void Syncer::add(std::vector<Waiter> waiters) {
  {
    const std::lock_guard lock(mutex_);
    if (waiters_.empty()) waiters_.swap(waiters);
    std::ranges::move(waiters, std::back_inserter(waiters_));
    if (threaded_) return wanted_.notify_one();
  }
  schedule_ ? schedule_([this] { sync(); }) : sync();
}

void Syncer::await_sync(Completion<> done) {
  if (store_.is_synced()) return done({});
  std::vector<Waiter> one;
  one.push_back({std::move(done)});
  add(std::move(one));
}

void Syncer::sync() {
  std::unique_lock lock(mutex_);
  std::vector<Waiter> covered = std::exchange(waiters_, {});
  lock.unlock();
  const Result<> synced = store_.is_synced() ? Result<>() : store_.sync();
  const Turn turn;
  for (Waiter& waiter : covered) waiter.done(synced ? waiter.outcome : synced);
}

void Syncer::sync_in_background() {
  name_this_thread("sync");
  for (bool is_last = false; !is_last;) {
    {
      std::unique_lock lock(mutex_);
      wanted_.wait_for(lock, kSyncPeriod, [this] { return is_stopping_ || !waiters_.empty(); });
      is_last = is_stopping_ && waiters_.empty();
    }
    sync();
  }
}

}  // namespace sibila::replica
