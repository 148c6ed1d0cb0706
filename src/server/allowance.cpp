#include "server/allowance.h"

namespace sibila::server {
namespace {

// Past any of these, a connection is not read until it has caught up.
constexpr std::size_t kMostInFlight = 2048;
constexpr std::size_t kMostWeight = std::size_t{64} << 20;
constexpr std::size_t kMostUnsent = std::size_t{1} << 20;

constexpr std::chrono::milliseconds kRetryPause(20);
/// A peer has stalled if it moves less than this in so many looks. A pause of its collector is shorter.
constexpr std::int64_t kLeastProgress = 64 << 10;
constexpr std::chrono::milliseconds kLookInterval(250);
constexpr int kLooksInStall = 12;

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
    owner_.retry();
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

bool Allowance::waits_for_peer() const {
  return unsent_ > kSmall ||
         (std::max(unread_, reserved_) > kSmall && !awaits_room_ && (unsent_ > 0 || !is_full()));
}

void Allowance::check_hoarding() {
  if (awaits_room_ && unread_ > kSmall && lobby_.is_spent()) return owner_.evict();
  if (waits_for_peer() && !std::exchange(is_watched_, true)) watch_for_stall(owner_.bytes_moved(), 0);
}

void Allowance::watch_for_stall(std::int64_t moved, int stalled_looks) {
  stall_timer_.start(kLookInterval, [this, moved, looks = stalled_looks + 1] {
    is_watched_ = waits_for_peer();
    if (!is_watched_) return;
    if (const std::int64_t now = owner_.bytes_moved(); now - moved >= kLeastProgress)
      return watch_for_stall(now, 0);
    if (budget_.is_spent() && looks >= kLooksInStall) return owner_.evict();
    watch_for_stall(moved, std::min(looks, kLooksInStall));
  });
}

bool Allowance::is_full() const {
  return (awaits_room_ && !may_retry_) || in_flight_ >= kMostInFlight || weight_ >= kMostWeight ||
         unsent_ >= kMostUnsent || (in_flight_ + unsent_ > 0 && budget_.is_spent());
}

}  // namespace sibila::server
