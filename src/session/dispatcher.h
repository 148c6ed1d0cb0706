#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>

#include "session/transport.h"

namespace sibila::session {

/// What every Session does, whatever its transport: defaults, the bound on statements in flight, paging.
class Dispatcher {
 public:
  struct Job {
    Exchange exchange;
    Completion<protocol::Reply> done;
    bool wants_every_page = false;
    bool is_awaited = false;
    std::optional<protocol::Reply> pages_so_far;
  };
  using JobPtr = std::unique_ptr<Job>;

  Dispatcher(std::unique_ptr<Transport> transport, Options options)
      : transport_(std::move(transport)), options_(std::move(options)) {}
  ~Dispatcher() { drain(); }

  JobPtr make_job(Statement statement, bool prepares, Completion<protocol::Reply> done) const;
  /// Waits for room, unless it is called from a callback.
  void submit(std::span<JobPtr> jobs);
  /// For a job whose caller blocks until it is done, and so keeps the dispatcher alive and sends no more. It
  /// is not counted, so threads that share a session take no lock.
  void start_awaited(JobPtr job);
  void drain();
  std::string keyspace() const;

  static bool is_in_callback();

 private:
  void start_waiting_jobs();
  void send(JobPtr job);
  void on_reply(JobPtr job, Result<protocol::Reply> reply);
  void finish(JobPtr job, Result<protocol::Reply> reply);
  /// Requires the mutex.
  bool is_idle() const { return in_flight_ == 0 && starters_ == 0 && waiting_.empty(); }

  std::unique_ptr<Transport> transport_;
  const Options options_;

  mutable std::mutex mutex_;
  /// Two, so that a thread in drain() is not woken by every reply.
  std::condition_variable has_room_;
  std::condition_variable idle_;
  std::deque<JobPtr> waiting_;
  std::size_t in_flight_ = 0;
  /// Tasks that will start waiting jobs. They count as work, since they touch the dispatcher.
  std::size_t starters_ = 0;
  std::string keyspace_;
};

}  // namespace sibila::session
