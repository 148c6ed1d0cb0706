#include "cluster/status.h"

namespace sibila::cluster {

bool Status::is_up(const Member& member) const {
  const auto peer = peers.find(member.id());
  return peer != peers.end() && peer->second.is_up && member.status() != Member::GONE;
}

bool Status::is_stranded(const Bytes& self) const {
  const Members members = view->active();
  return directory.sightings().contains(self) && members.size() > 1 &&
         std::ranges::none_of(members,
                              [&](const Member* member) { return member->id() != self && is_up(*member); });
}

bool Status::has_caught_up(const Bytes& self) const {
  return std::ranges::all_of(view->active(), [&](const Member* member) {
    if (member->id() == self || !is_up(*member)) return true;
    const wire::Ping& ping = peers.at(member->id()).last_ping;
    return ping.sees_asker_up() && !ping.has_hints_for_asker();
  });
}

}  // namespace sibila::cluster
