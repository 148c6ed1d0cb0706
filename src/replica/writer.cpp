#include "replica/writer.h"

#include <algorithm>
#include <utility>

namespace sibila::replica {
namespace {

/// For jobs that wait for the disk, for a lock or for a flush.
constexpr std::size_t kWaitingThreads = 16;

}  // namespace

/// Every round holds the ticket that was current when it began, and each ticket holds the next. So a ticket
/// ends only after all the rounds that began before it was replaced.
struct Writer::Ticket {
  Ticket() = default;
  ~Ticket() {
    if (on_end) on_end();
  }
  Ticket(const Ticket&) = delete;
  Ticket& operator=(const Ticket&) = delete;

  Task on_end;
  std::shared_ptr<Ticket> next;
};

Writer::Writer(store::Store& store, SyncMode mode, bool threaded, SyncScheduler schedule_sync)
    : store_(store),
      mode_(mode),
      threaded_(threaded),
      ticket_(std::make_shared<Ticket>()),
      syncer_(store, threaded, std::move(schedule_sync)),
      waiters_("writer", kWaitingThreads) {}

Writer::~Writer() {
  // Their completions may submit more, so it waits until no round holds a ticket.
  std::unique_lock lock(ticket_mutex_);
  while (threaded_ && ticket_.use_count() > 1) {
    lock.unlock();
    std::this_thread::yield();
    lock.lock();
  }
  lock.unlock();
  syncer_.stop();
  loner_.stop();
  waiters_.stop();
}

std::shared_ptr<Writer::Ticket> Writer::current_ticket() {
  const std::lock_guard lock(ticket_mutex_);
  return ticket_;
}

std::vector<Writer::Round>& Writer::rounds_of_this_thread() {
  thread_local std::vector<Round> rounds;
  return rounds;
}

void Writer::submit(Job job, Durability durability, Completion<> done) {
  enqueue({std::move(job), durability, std::move(done)}, false);
}

void Writer::submit_alone(Job job, Durability durability, Completion<> done) {
  enqueue({std::move(job), durability, std::move(done)}, true);
}

void Writer::enqueue(Entry entry, bool is_alone) {
  std::vector<Round>& rounds = rounds_of_this_thread();
  const bool is_first = rounds.empty();
  if (is_first || is_alone || rounds.back().is_alone || rounds.back().writer != this)
    rounds.push_back({.writer = this, .ticket = current_ticket(), .is_alone = is_alone});
  rounds.back().entries.push_back(std::move(entry));
  if (is_first) Turn::defer(run_rounds_of_this_thread);
}

void Writer::run_rounds_of_this_thread() {
  // The jobs that their completions submit make the next rounds, and not deeper calls.
  const Turn turn;
  for (Round& round : std::exchange(rounds_of_this_thread(), {})) {
    Writer& writer = *round.writer;
    writer.threaded_ ? writer.run_without_blocking(std::move(round)) : writer.run_blocking(std::move(round));
  }
}

void Writer::await_jobs(Durability durability, Completion<> done) {
  std::unique_lock lock(ticket_mutex_);
  const std::shared_ptr<Ticket> ended = std::exchange(ticket_, std::make_shared<Ticket>());
  ended->next = ticket_;
  ended->on_end = [this, durability, answer = std::move(done)]() mutable {
    awaits_sync(durability) ? syncer_.await_sync(std::move(answer)) : answer({});
  };
  lock.unlock();
}

bool Writer::awaits_sync(Durability durability) const {
  return durability == Durability::kSynced ||
         (durability == Durability::kAsConfigured && mode_ == SyncMode::kAlways);
}

void Writer::hand_over(Round round) {
  Worker& worker = round.is_alone ? loner_ : waiters_;
  worker.post([this, waiting = std::move(round)]() mutable { run_blocking(std::move(waiting)); });
}

void Writer::run_without_blocking(Round round) {
  if (round.is_alone || is_turnstile_held_ || store_.is_stalled()) return hand_over(std::move(round));
  std::shared_lock passed(gate_, std::try_to_lock);
  if (!passed) return hand_over(std::move(round));
  Result<> status = run_jobs(round, false, store_.check_room());
  passed.unlock();
  answer(std::move(round), std::move(status));
}

void Writer::run_blocking(Round round) {
  // A DROP must not wait for a flush that needs the room which it will make.
  Result<> room = round.is_alone ? Result<>() : store_.await_flush();
  if (room) room = store_.check_room();
  Result<> status;
  if (std::unique_lock turnstile(turnstile_); round.is_alone) {
    is_turnstile_held_ = true;
    const std::lock_guard alone(gate_);
    status = run_jobs(round, true, room);
    is_turnstile_held_ = false;
  } else {
    const std::shared_lock passed(gate_);
    turnstile.unlock();
    status = run_jobs(round, true, room);
  }
  answer(std::move(round), std::move(status));
}

Result<> Writer::run_jobs(Round& round, bool may_block, const Result<>& room) {
  Edit edit(store_, locks_, may_block);
  for (Entry& entry : round.entries) {
    if (!room && entry.durability == Durability::kAsConfigured) {
      entry.outcome = room;
    } else if (std::optional<Result<>> outcome = edit.run(entry.job)) {
      entry.outcome = *std::move(outcome);
      if (edit.requires_sync_) entry.durability = Durability::kSynced;
    } else {
      Round waiting{.writer = this, .ticket = round.ticket};
      waiting.entries.push_back(std::exchange(entry, {}));
      hand_over(std::move(waiting));
    }
  }
  return edit.finish();
}

void Writer::answer(Round round, Result<> status) {
  if (status && mode_ == SyncMode::kPeriodic) status = store_.write_log();
  std::vector<Syncer::Waiter> unsynced;
  for (Entry& entry : round.entries) {
    entry.job = nullptr;
    if (!entry.done || !status || !awaits_sync(entry.durability)) continue;
    unsynced.reserve(round.entries.size());
    unsynced.push_back({std::exchange(entry.done, nullptr), std::move(entry.outcome)});
  }
  if (!unsynced.empty()) syncer_.add(std::move(unsynced));
  for (Entry& entry : round.entries) {
    if (entry.done) entry.done(status ? std::move(entry.outcome) : status);
  }
}

}  // namespace sibila::replica
