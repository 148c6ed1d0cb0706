#include "session/dispatcher.h"

#include "base/turn.h"
#include "session/paging.h"

namespace sibila::session {
namespace {

constexpr std::int32_t kDefaultPageSize = 5000;

thread_local int callback_depth = 0;

void append_page(protocol::Reply& whole, protocol::Rows page) {
  auto& rows = std::get<protocol::Rows>(whole.result);
  rows.data += page.data;
  rows.count += page.count;
  rows.paging_state = std::move(page.paging_state);
}

}  // namespace

bool Dispatcher::is_in_callback() {
  return callback_depth > 0;
}

Dispatcher::JobPtr Dispatcher::make_job(Statement statement, bool prepares,
                                        Completion<protocol::Reply> done) const {
  StatementOptions& how = statement.options;
  how.consistency = how.consistency.value_or(options_.consistency);
  how.serial_consistency = how.serial_consistency.value_or(options_.serial_consistency);
  how.timeout = how.timeout.value_or(options_.timeout);
  const Preparation* preparation = Access::preparation(statement);
  // All threads draw write times from one sequence, which a query need not touch.
  if (!how.write_time && (preparation == nullptr || !preparation->is_query))
    how.write_time.emplace(std::chrono::microseconds(system_clock().next_timestamp()));
  const bool wants_every_page = how.page_size <= 0;
  if (wants_every_page) how.page_size = kDefaultPageSize;
  std::string current = preparation == nullptr ? keyspace() : std::string();
  return std::make_unique<Job>(Exchange{std::move(statement), prepares, std::move(current)}, std::move(done),
                               wants_every_page);
}

void Dispatcher::submit(std::span<JobPtr> jobs) {
  const Turn turn;
  std::unique_lock lock(mutex_);
  if (!is_in_callback())
    has_room_.wait(lock, [this] { return in_flight_ + waiting_.size() < options_.max_in_flight; });
  std::ranges::move(jobs, std::back_inserter(waiting_));
  ++starters_;
  // Deferred, so that a callback which submits does not deepen the stack.
  Turn::defer([this] { start_waiting_jobs(); });
}

void Dispatcher::start_awaited(JobPtr job) {
  const Turn turn;
  job->is_awaited = true;
  send(std::move(job));
}

void Dispatcher::start_waiting_jobs() {
  std::unique_lock lock(mutex_);
  while (!waiting_.empty() && in_flight_ < options_.max_in_flight) {
    JobPtr job = std::move(waiting_.front());
    waiting_.pop_front();
    ++in_flight_;
    lock.unlock();
    send(std::move(job));
    lock.lock();
  }
  --starters_;
  if (is_idle()) idle_.notify_all();
}

void Dispatcher::send(JobPtr job) {
  const Exchange& exchange = job->exchange;
  if (const Error* refusal = Access::refusal(exchange.statement))
    return finish(std::move(job), Failure(*refusal));
  transport_->run(exchange, [this, sent = std::move(job)](Result<protocol::Reply> reply) mutable {
    on_reply(std::move(sent), std::move(reply));
  });
}

void Dispatcher::on_reply(JobPtr job, Result<protocol::Reply> reply) {
  if (!job->wants_every_page) return finish(std::move(job), std::move(reply));
  StatementOptions& how = job->exchange.statement.options;
  if (!reply && how.page_size > 0 && refuses_paging(reply.error())) {
    how.page_size = 0;
    return send(std::move(job));
  }
  auto* rows = reply ? std::get_if<protocol::Rows>(&reply->result) : nullptr;
  if (rows == nullptr) return finish(std::move(job), std::move(reply));
  how.paging_state = rows->paging_state.value_or("");
  if (!job->pages_so_far) {
    job->pages_so_far = *std::move(reply);
  } else if (rows->columns->specs.size() ==
             std::get<protocol::Rows>(job->pages_so_far->result).columns->specs.size()) {
    append_page(*job->pages_so_far, std::move(*rows));
  } else {
    return finish(std::move(job), invalid("The table's columns changed while its rows were being read"));
  }
  if (how.paging_state.empty()) {
    protocol::Reply whole = *std::move(job->pages_so_far);
    return finish(std::move(job), std::move(whole));
  }
  Turn::defer([this, unfinished = std::move(job)]() mutable { send(std::move(unfinished)); });
}

void Dispatcher::finish(JobPtr job, Result<protocol::Reply> reply) {
  const Turn turn;
  if (const auto* set = reply ? std::get_if<protocol::KeyspaceSet>(&reply->result) : nullptr) {
    const std::lock_guard lock(mutex_);
    keyspace_ = set->keyspace;
  }
  if (job->is_awaited) {
    // From then on the dispatcher may be gone.
    Completion<protocol::Reply> wake = std::move(job->done);
    job.reset();
    return wake(std::move(reply));
  }
  ++callback_depth;
  job->done(std::move(reply));
  job.reset();
  --callback_depth;
  const std::lock_guard lock(mutex_);
  --in_flight_;
  if (!waiting_.empty() && starters_ == 0) {
    ++starters_;
    Turn::defer([this] { start_waiting_jobs(); });
  }
  has_room_.notify_all();
  if (is_idle()) idle_.notify_all();
}

void Dispatcher::drain() {
  std::unique_lock lock(mutex_);
  idle_.wait(lock, [this] { return is_idle(); });
}

std::string Dispatcher::keyspace() const {
  const std::lock_guard lock(mutex_);
  return keyspace_;
}

}  // namespace sibila::session
