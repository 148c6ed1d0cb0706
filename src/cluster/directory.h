#pragma once

#include <map>

#include "base/text.h"
#include "cluster/host.h"
#include "cluster/view.h"

namespace sibila::cluster {

/// Where the members answer. The state lists an endpoint for each, but it takes a majority to change that,
/// and members that have all moved cannot gather one at the listed endpoints. So a node sends to where a
/// member last answered it. A wrong entry costs only time, since every request names the host id that it is
/// for.
class Directory {
 public:
  struct Sighting {
    std::string endpoint;
    Duration seen_at{};
  };

  const std::string& endpoint_of(const Bytes& id, const std::string& listed) const {
    const auto found = sightings_.find(id);
    return found != sightings_.end() ? found->second.endpoint : listed;
  }
  const std::string& endpoint_of(const Member& member) const {
    return endpoint_of(member.id(), member.endpoint());
  }

  /// Their endpoints, for a message.
  std::string list(const Members& members) const {
    std::vector<std::string> endpoints;
    for (const Member* member : members) endpoints.push_back(endpoint_of(*member));
    return join(endpoints);
  }

  void note(const Member& member, const std::string& endpoint, Duration now) {
    if (endpoint == member.endpoint()) return forget(member.id());
    sightings_[member.id()] = {endpoint, now};
  }
  void forget(const Bytes& id) { sightings_.erase(id); }

  /// By host id, of the members that are not where the state lists them. It is mostly empty.
  const std::map<Bytes, Sighting>& sightings() const { return sightings_; }

 private:
  std::map<Bytes, Sighting> sightings_;
};

}  // namespace sibila::cluster
