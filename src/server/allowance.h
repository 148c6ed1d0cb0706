#pragma once

#include "base/budget.h"
#include "net/event_loop.h"

namespace sibila::server {

/// One connection's part of the node's Budget, and what it may do as that runs out. While the budget is spent
/// a connection is read a little at a time and has one request at a time, a large one waits before it is
/// read, and a connection whose peer sits on memory is closed.
class Allowance {
 public:
  /// Every connection may hold this much, whatever the others do.
  static constexpr std::size_t kSmall = 8 << 10;

  struct Owner {
    Task evict;
    /// One that has had to wait should look again.
    Task retry;
    /// How many bytes the peer has sent and taken so far.
    std::function<std::int64_t()> bytes_moved;
  };

  /// What it has read while it waits counts against `waiting_budget`, or those who wait could keep the budget
  /// spent.
  Allowance(net::EventLoop& loop, Budget& budget, Budget& waiting_budget, Owner owner)
      : budget_(budget),
        waiting_budget_(waiting_budget),
        claim_(&budget),
        waiting_claim_(&waiting_budget),
        stall_timer_(loop),
        retry_timer_(loop),
        owner_(std::move(owner)) {}

  /// False if the request must be refused.
  bool admits(std::size_t frame_size) const {
    return frame_size <= std::max(kSmall, reserved_) || !budget_.is_overdrawn();
  }
  void begin_request(std::size_t weight);
  void end_request(std::size_t weight);
  std::size_t in_flight() const { return in_flight_; }

  /// The size of a frame that has begun to arrive, or 0.
  void expect(std::size_t frame_size);
  void note_unread(std::size_t bytes);
  void note_unsent(std::size_t bytes);
  /// Call it once the replies have been offered to the socket. It may evict.
  void check_hoarding();

  /// Whether the connection should not be read for now.
  bool is_full() const;
  std::size_t read_limit() const { return budget_.is_spent() && reserved_ == 0 ? kSmall / 2 : SIZE_MAX; }

 private:
  void update_claim();
  bool waits_for_peer() const;
  void watch_for_stall(std::int64_t moved, int stalled_looks);

  Budget& budget_;
  Budget& waiting_budget_;
  Budget::Claim claim_;
  Budget::Claim waiting_claim_;
  net::Timer stall_timer_;
  net::Timer retry_timer_;
  Owner owner_;

  std::size_t in_flight_ = 0;
  std::size_t weight_ = 0;
  std::size_t unsent_ = 0;
  std::size_t unread_ = 0;
  std::size_t reserved_ = 0;
  bool awaits_room_ = false;
  bool may_retry_ = false;
  bool is_watched_ = false;
};

}  // namespace sibila::server
