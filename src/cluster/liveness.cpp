#include "cluster/liveness.h"

#include "cluster/context.h"

namespace sibila::cluster {
namespace {

constexpr Duration kPingInterval = 500ms;
/// Suspicion accrues with silence, measured in the peer's own rhythm, so that a slow link is given longer.
constexpr int kMissedBeats = 4;
constexpr Duration kSlowestRhythm = 2s;
constexpr Duration kLargestSaneSkew = 60s;

}  // namespace

Async<> Liveness::run() {
  while (true) {
    const View& view = *context_.view;
    std::erase_if(peers_, [&](const auto& entry) { return view.find(entry.first) == nullptr; });
    for (auto& [id, peer] : peers_) {
      if (context_.runtime.now() - peer.heard_at > kMissedBeats * std::max(peer.rhythm, kPingInterval))
        peer.is_up = false;
    }
    pinged_again_.clear();
    for (const Member* member : view.active()) ping(*member);
    on_change();
    co_await context_.runtime.sleep(kPingInterval);
  }
}

void Liveness::ping(const Member& member) {
  wire::Blob self;
  self.set_data(context_.self);
  context_.messenger.send<wire::Ping>(
      {*context_.view, member}, wire::PING, self,
      [this, id = member.id(), endpoint = member.endpoint()](Result<wire::Ping> reply) {
        if (!reply) {
          const auto known = peers_.find(id);
          if (reply.error().code == ErrorCode::kTimeout && (known == peers_.end() || !known->second.is_up))
            context_.runtime.host.reconnect(endpoint);
          return;
        }
        pinged_again_.erase(id);
        Peer& peer = peers_[id];
        const Duration now = context_.runtime.now();
        if (peer.is_up) peer.rhythm += (std::min(now - peer.pinged_at, kSlowestRhythm) - peer.rhythm) / 8;
        peer.pinged_at = peer.heard_at = now;
        peer.last_ping = *std::move(reply);
        refusing_writes_.erase(id);
        if (peer.last_ping.refuses_writes()) refusing_writes_.insert(id);
        if (!std::exchange(peer.is_up, true)) on_change();
      });
}

void Liveness::ping_once_more(const Member& member) {
  if (pinged_again_.insert(member.id()).second) ping(member);
}

void Liveness::note_reply(const wire::Envelope& reply) {
  const auto peer = peers_.find(reply.from());
  if (peer == peers_.end()) return;
  peer->second.heard_at = context_.runtime.now();
  if (reply.epoch() <= peer->second.epoch) return;
  peer->second.epoch = reply.epoch();
  on_change();
}

void Liveness::note_unreachable(const std::string& endpoint) {
  for (auto& [id, peer] : peers_) {
    const Member* member = context_.view->find(id);
    if (member != nullptr && member->endpoint() == endpoint && std::exchange(peer.is_up, false)) on_change();
  }
}

bool Liveness::is_up(const Member& member) const {
  if (member.status() == Member::GONE) return false;
  const auto peer = peers_.find(member.id());
  return member.id() == context_.self || (peer != peers_.end() && peer->second.is_up);
}

Members Liveness::up_among(Members members) const {
  erase_if(members, [this](const Member* member) { return !is_up(*member); });
  return members;
}

std::optional<Timestamp> Liveness::majority_time() const {
  if (!context_.view) return std::nullopt;
  const Members voters = context_.view->voters();
  std::vector<Timestamp> times;
  for (const Member* voter : voters) {
    const auto peer = peers_.find(voter->id());
    if (voter->id() == context_.self) {
      times.push_back(context_.clock.now());
    } else if (peer != peers_.end()) {
      times.push_back(peer->second.last_ping.time() +
                      (context_.runtime.now() - peer->second.pinged_at).count());
    }
  }
  if (times.size() <= voters.size() / 2) return std::nullopt;
  std::ranges::sort(times, std::greater());
  return times[voters.size() / 2];
}

Timestamp Liveness::sane_time() const {
  const Timestamp own = context_.clock.now();
  const Timestamp agreed = majority_time().value_or(own);
  return std::abs(own - agreed) > kLargestSaneSkew.count() ? agreed : own;
}

}  // namespace sibila::cluster
