#include "cluster/control/pinger.h"

#include "base/log.h"

namespace sibila::cluster {
namespace {

constexpr Duration kPingInterval = 500ms;
/// Suspicion accrues with silence, measured in the peer's own rhythm, so that a slow link is given longer.
constexpr int kMissedBeats = 4;
constexpr Duration kSlowestRhythm = 2s;

}  // namespace

Async<> Pinger::run() {
  while (true) {
    const View& view = *context_.view;
    std::erase_if(peers_, [&](const auto& entry) { return view.find(entry.first) == nullptr; });
    for (auto& [id, peer] : peers_) {
      if (context_.runtime.now() - peer.heard_at > kMissedBeats * std::max(peer.rhythm, kPingInterval))
        set_up(id, peer, false);
    }
    pinged_again_.clear();
    for (const Member* member : view.active()) ping(*member);
    on_change();
    co_await context_.runtime.sleep(kPingInterval);
  }
}

Seconds Pinger::last_alive(const Member& member) const {
  const auto peer = peers_.find(member.id());
  const Seconds answered_at = peer != peers_.end() ? peer->second.last_ping.time() / kMicrosPerSecond : 0;
  return std::max<Seconds>(
      {answered_at, member.joined_at(), context_.view->state.whole_round().started_at()});
}

wire::Probe Pinger::make_probe(const Members& sought) const {
  wire::Probe probe;
  probe.set_id(context_.self);
  probe.set_endpoint(context_.messenger.endpoint());
  probe.set_is_stopping(is_stopping_);
  probe.set_cluster_name(context_.view->state.name());
  for (const Member* member : sought) {
    wire::Sought& entry = *probe.add_sought();
    entry.set_id(member->id());
    entry.set_alive_at(last_alive(*member));
  }
  return probe;
}

void Pinger::ping(const Member& member) {
  Address to(*context_.view, member);
  to.endpoint = context_.messenger.directory.endpoint_of(member);
  send_ping(member, to);
}

void Pinger::ping_once_more(const Member& member, const std::string& endpoint) {
  if (!pinged_again_.insert(member.id()).second) return;
  Address to(*context_.view, member);
  to.endpoint = endpoint;
  to.follows_member = false;
  send_ping(member, to);
}

void Pinger::send_ping(const Member& member, const Address& to) {
  context_.messenger.send<wire::Ping>(
      to, wire::PING, make_probe({&member}),
      [this, id = to.id, endpoint = to.endpoint](Result<wire::Ping> reply) {
        if (reply) return take_answer(id, *std::move(reply));
        const auto known = peers_.find(id);
        if (reply.error().code == ErrorCode::kTimeout && (known == peers_.end() || !known->second.is_up))
          context_.host.reconnect(endpoint);
      });
}

void Pinger::take_answer(const Bytes& id, wire::Ping answer) {
  // Members that have moved and are no seeds find each other only so.
  for (const wire::Sighting& sighting : answer.sightings()) {
    const Member* member = context_.view->find(sighting.id());
    if (member != nullptr && !context_.liveness.is_up(*member)) ping_once_more(*member, sighting.endpoint());
  }
  if (answer.is_quarantined() || answer.is_stopping()) return note_away(id);
  pinged_again_.erase(id);
  Peer& peer = peers_[id];
  const Duration now = context_.runtime.now();
  if (peer.is_up) peer.rhythm += (std::min(now - peer.pinged_at, kSlowestRhythm) - peer.rhythm) / 8;
  peer.pinged_at = peer.heard_at = now;
  const bool has_changed = answer.refuses_writes() != peer.last_ping.refuses_writes();
  peer.last_ping = std::move(answer);
  if (set_up(id, peer, true) || has_changed) on_change();
  if (id == context_.self) note_own_answer();
}

/// A node's answer to itself comes in no envelope, so this is the one that it would have had.
void Pinger::note_own_answer() {
  wire::Envelope reply;
  reply.set_kind(wire::PING);
  reply.set_from(context_.self);
  reply.set_from_endpoint(context_.messenger.endpoint());
  reply.set_epoch(context_.view->epoch());
  note_reply(reply);
}

bool Pinger::set_up(const Bytes& id, Peer& peer, bool is_up) {
  if (std::exchange(peer.is_up, is_up) == is_up) return false;
  const Member* member = context_.view->find(id);
  if (id != context_.self && includes(context_.view->active(), id))
    log::info("Node {} is {}", context_.messenger.directory.endpoint_of(*member), is_up ? "up" : "down");
  return true;
}

void Pinger::add_sightings(wire::Ping& reply) const {
  for (const auto& [id, seen] : context_.messenger.directory.sightings()) {
    if (context_.runtime.now() - seen.seen_at > kMissedBeats * kPingInterval) continue;
    wire::Sighting& sighting = *reply.add_sightings();
    sighting.set_id(id);
    sighting.set_endpoint(seen.endpoint);
  }
}

void Pinger::announce_stop() {
  is_stopping_ = true;
  if (!context_.view) return;
  for (const Member* member : context_.view->active()) ping(*member);
}

void Pinger::note_stopping(const Member& member) {
  note_away(member.id());
}

void Pinger::note_reply(const wire::Envelope& reply) {
  if (reply.kind() == wire::PING) note_address(reply);
  const auto peer = peers_.find(reply.from());
  if (peer == peers_.end()) return;
  peer->second.heard_at = context_.runtime.now();
  if (reply.epoch() <= peer->second.epoch) return;
  peer->second.epoch = reply.epoch();
  on_change();
}

/// A refusal counts too: it comes from a seed that was asked who it is, or from a member that has taken
/// another's address.
void Pinger::note_address(const wire::Envelope& reply) {
  const Member* member = context_.view->find(reply.from());
  if (member == nullptr) return;
  Directory& directory = context_.messenger.directory;
  const bool has_moved = directory.endpoint_of(*member) != reply.from_endpoint();
  directory.note(*member, reply.from_endpoint(), context_.runtime.now());
  if (!has_moved) return;
  if (reply.has_error_code()) ping(*member);
  on_change();
}

void Pinger::note_unreachable(const std::string& endpoint) {
  for (const Member* member : context_.view->active()) {
    if (member->id() != context_.self && context_.messenger.directory.endpoint_of(*member) == endpoint)
      note_away(member->id());
  }
}

void Pinger::note_away(const Bytes& id) {
  been_away_.insert(id);
  if (const auto peer = peers_.find(id); peer != peers_.end() && set_up(id, peer->second, false)) on_change();
}

}  // namespace sibila::cluster
