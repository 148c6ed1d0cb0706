#include "cluster/local_writes.h"

namespace sibila::cluster {

template <typename Submit>
Async<> LocalWrites::run(Durability durability, Submit submit) {
  // The sync of the mark covers the job, so the job needs none of its own.
  const bool is_marked = durability == Durability::kSynced;
  const Durability own = is_marked ? Durability::kNone : durability;
  Async<> work = completion_of(runtime_, [this, own, start = std::move(submit)](Completion<> done) mutable {
    has_unmarked_writes_ = has_unmarked_writes_ || own == Durability::kAsConfigured;
    if (!is_holding_) return start(own, std::move(done));
    held_.emplace_back([own, later = std::move(start), answer = std::move(done)]() mutable {
      later(own, std::move(answer));
    });
  });
  if (is_marked) return mark_after(std::move(work));
  return work;
}

Async<> LocalWrites::mark_after(Async<> work) {
  co_await std::move(work);
  co_await completion_of(runtime_, [this](Completion<> done) {
    if (awaiting_mark_.empty()) runtime_.host.post([this] { store_mark(); });
    awaiting_mark_.push_back(std::move(done));
  });
  co_return {};
}

void LocalWrites::store_mark() {
  auto on_synced = [this, &host = runtime_.host, mark = lineage_.next_mark(),
                    waiting = std::exchange(awaiting_mark_, {})](Result<> synced) mutable {
    host.post([this, mark, all = std::move(waiting), outcome = std::move(synced)]() mutable {
      if (outcome) lineage_.note_synced(mark);
      for (Completion<>& done : all) done(outcome);
    });
  };
  writer_.submit([this](replica::Edit& edit) { return lineage_.store_own_mark(edit); }, Durability::kSynced,
                 std::move(on_synced));
}

Async<> LocalWrites::write(Job job, Durability durability) {
  return run(durability, [this, queued = std::move(job)](Durability own, Completion<> done) mutable {
    writer_.submit(std::move(queued), own, std::move(done));
  });
}

Async<> LocalWrites::write_first(Job job, Durability durability) {
  return run(durability, [this, queued = std::move(job)](Durability own, Completion<> done) mutable {
    is_holding_ = true;
    writer_.submit(std::move(queued), own, [this, answer = std::move(done)](Result<> outcome) mutable {
      runtime_.host.post([this] { release_held(); });
      answer(std::move(outcome));
    });
  });
}

void LocalWrites::release_held() {
  is_holding_ = false;
  while (!is_holding_ && !held_.empty()) {
    Task submit = std::move(held_.front());
    held_.pop_front();
    submit();
  }
}

Async<> LocalWrites::write_alone(Job job, Durability durability) {
  return run(durability, [this, queued = std::move(job)](Durability own, Completion<> done) mutable {
    writer_.submit_alone(std::move(queued), own, std::move(done));
  });
}

Async<> LocalWrites::await_earlier(Durability durability) {
  return run(durability,
             [this](Durability own, Completion<> done) { writer_.await_jobs(own, std::move(done)); });
}

Async<> LocalWrites::mark_recent_writes() {
  if (std::exchange(has_unmarked_writes_, false)) co_await await_earlier(Durability::kSynced);
  co_return {};
}

}  // namespace sibila::cluster
