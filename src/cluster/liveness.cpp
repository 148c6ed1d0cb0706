#include "cluster/liveness.h"

#include "cluster/context.h"

namespace sibila::cluster {
namespace {

constexpr Duration kLargestSaneSkew = 60s;

}  // namespace

bool Liveness::is_up(const Member& member) const {
  if (member.status() == Member::GONE) return false;
  if (member.id() == context_.self) return true;
  const auto peer = peers.find(member.id());
  return peer != peers.end() && peer->second.is_up;
}

bool Liveness::refuses_writes(const Member& member) const {
  const auto peer = peers.find(member.id());
  return peer != peers.end() && peer->second.last_ping.refuses_writes();
}

Members Liveness::up_among(Members members) const {
  erase_if(members, [this](const Member* member) { return !is_up(*member); });
  return members;
}

std::optional<Timestamp> Liveness::majority_time() const {
  if (!context_.view) return std::nullopt;
  const Members voters = context_.view->voters();
  boost::container::small_vector<Timestamp, 8> times;
  for (const Member* voter : voters) {
    const auto peer = peers.find(voter->id());
    if (voter->id() == context_.self) {
      times.push_back(context_.clock.now());
    } else if (peer != peers.end()) {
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
