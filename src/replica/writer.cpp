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
      latest_ticket_(std::make_shared<Ticket>()),
      syncer_(store, threaded, std::move(schedule_sync)),
      waiters_("writer", kWaitingThreads) {
  ticket_.store(latest_ticket_);
}

Writer::~Writer() {
  // Their completions may submit more, so it waits until no round holds a ticket.
  const auto is_held_by_round = [this] {
    const std::lock_guard lock(ticket_mutex_);
    // Storing it again drops the threads' own copies, and leaves the two that this has.
    ticket_.store(latest_ticket_);
    return latest_ticket_.use_count() > 2;
  };
  while (threaded_ && is_held_by_round()) std::this_thread::yield();
  syncer_.stop();
  loner_.stop();
  waiters_.stop();
}

constinit thread_local Writer::Round* Writer::open_round_ = nullptr;

void Writer::Round::clear() {
  clear_keeping(entries, 64 << 10);
  is_alone = false;
  ticket.reset();
}

Writer::RoundPtr Writer::make_round(std::shared_ptr<const Ticket> ticket, Entry first) {
  RoundPtr round = Pool<Round>::take();
  round->writer = this;
  round->ticket = std::move(ticket);
  round->entries.push_back(std::move(first));
  return round;
}

void Writer::submit(Job job, Durability durability, Completion<> done) {
  enqueue({std::move(job), durability, std::move(done)}, false);
}

void Writer::submit_alone(Job job, Durability durability, Completion<> done) {
  enqueue({std::move(job), durability, std::move(done)}, true);
}

void Writer::enqueue(Entry&& entry, bool is_alone) {
  if (!is_alone && open_round_ != nullptr && open_round_->writer == this)
    return open_round_->entries.push_back(std::move(entry));
  RoundPtr round = make_round(ticket_.load(), std::move(entry));
  round->is_alone = is_alone;
  open_round_ = is_alone ? nullptr : round.get();
  Turn::defer([this, begun = std::move(round)]() mutable { run(std::move(begun)); });
}

void Writer::run(RoundPtr round) {
  // The jobs that its completions submit make the next rounds, and not deeper calls.
  const Turn turn;
  if (open_round_ == round.get()) open_round_ = nullptr;
  threaded_ ? run_without_blocking(std::move(round)) : run_blocking(std::move(round));
}

void Writer::await_jobs(Durability durability, Completion<> done) {
  std::unique_lock lock(ticket_mutex_);
  const std::shared_ptr<Ticket> ended = std::exchange(latest_ticket_, std::make_shared<Ticket>());
  ended->next = latest_ticket_;
  ticket_.store(latest_ticket_);
  ended->on_end = [this, durability, answer = std::move(done)]() mutable {
    awaits_sync(durability) ? syncer_.await_sync(std::move(answer)) : answer({});
  };
  lock.unlock();
}

bool Writer::awaits_sync(Durability durability) const {
  return durability == Durability::kSynced ||
         (durability == Durability::kAsConfigured && mode_ == SyncMode::kAlways);
}

void Writer::hand_over(RoundPtr round) {
  Worker& worker = round->is_alone ? loner_ : waiters_;
  worker.post([this, waiting = std::move(round)]() mutable { run_blocking(std::move(waiting)); });
}

void Writer::run_without_blocking(RoundPtr round) {
  if (round->is_alone || is_turnstile_held_ || store_.is_stalled()) return hand_over(std::move(round));
  std::shared_lock passed(gate_, std::try_to_lock);
  if (!passed) return hand_over(std::move(round));
  Result<> status = run_jobs(*round, false, store_.check_room());
  passed.unlock();
  answer(*round, std::move(status));
}

void Writer::run_blocking(RoundPtr round) {
  // A DROP must not wait for a flush that needs the room which it will make.
  Result<> room = round->is_alone ? Result<>() : store_.await_flush();
  if (room) room = store_.check_room();
  Result<> status;
  if (std::unique_lock turnstile(turnstile_); round->is_alone) {
    is_turnstile_held_ = true;
    const std::lock_guard alone(gate_);
    status = run_jobs(*round, true, room);
    is_turnstile_held_ = false;
  } else {
    const std::shared_lock passed(gate_);
    turnstile.unlock();
    status = run_jobs(*round, true, room);
  }
  answer(*round, std::move(status));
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
      hand_over(make_round(round.ticket, std::exchange(entry, {})));
    }
  }
  return edit.finish();
}

void Writer::answer(Round& round, Result<> status) {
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
