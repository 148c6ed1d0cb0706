#include "server/allowance.h"

namespace sibila::server {
namespace {

// Past any of these, a connection is not read until it has caught up.
constexpr std::size_t kMostInFlight = 2048;
constexpr std::size_t kMostWeight = std::size_t{64} << 20;
constexpr std::size_t kMostUnsent = std::size_t{1} << 20;

constexpr std::chrono::milliseconds kRetryPause(20);
constexpr std::chrono::seconds kLongestStall(3);

}  // namespace

void Allowance::begin_request(std::size_t weight) {
  ++in_flight_;
  weight_ += weight;
  reserved_ = unread_ = 0;
  update_claim();
}

void Allowance::end_request(std::size_t weight) {
  --in_flight_;
  weight_ -= weight;
}

void Allowance::expect(std::size_t frame_size) {
  // Twice, since its values are copied when it runs.
  const std::size_t wanted = frame_size <= kSmall ? 0 : 2 * frame_size;
  // All at once, so that frames which have half arrived cannot keep each other waiting.
  awaits_room_ = wanted > reserved_ && budget_.is_spent();
  may_retry_ = false;
  if (!awaits_room_) reserved_ = wanted;
  update_claim();
  if (!awaits_room_) return;
  retry_timer_.start(kRetryPause, [this] {
    may_retry_ = true;
    retry_();
  });
}

void Allowance::update_claim() {
  claim_.resize(weight_ + unsent_ + (awaits_room_ ? 0 : std::max(unread_, reserved_)));
  lobby_claim_.resize(awaits_room_ ? unread_ : 0);
}

void Allowance::note_unread(std::size_t bytes) {
  unread_ = bytes;
  update_claim();
}

void Allowance::note_unsent(std::size_t bytes) {
  unsent_ = bytes;
  update_claim();
}

void Allowance::check_hoarding() {
  const std::size_t idle = unsent_ + (reserved_ > 0 || awaits_room_ ? 0 : unread_);
  if ((idle > kSmall && budget_.is_overdrawn()) || (awaits_room_ && lobby_.is_spent())) return evict_();
  const bool holds = unsent_ + std::max(unread_, reserved_) > kSmall && (unsent_ > 0 || reserved_ > 0);
  if (std::exchange(is_watched_, holds) == holds) return;
  holds ? watch_for_stall() : stall_timer_.cancel();
}

void Allowance::watch_for_stall() {
  stall_timer_.start(kLongestStall, [this] { budget_.is_spent() ? evict_() : watch_for_stall(); });
}

bool Allowance::is_full() const {
  return (awaits_room_ && !may_retry_) || in_flight_ >= kMostInFlight || weight_ >= kMostWeight ||
         unsent_ >= kMostUnsent || (in_flight_ + unsent_ > 0 && budget_.is_spent());
}

}  // namespace sibila::server
