#pragma once

#include <map>
#include <string>
#include <vector>

#include "query/environment.h"

namespace sibila::node {

/// One connection of a client.
struct ClientInfo {
  query::Client client;
  std::uint16_t port = 0;
  /// "established", "authenticating" or "ready".
  std::string_view stage;
  /// Those of its STARTUP.
  std::map<std::string, std::string> options;
  std::int64_t requests = 0;
  bool has_tls = false;
};

using ClientLister = std::function<void(Completion<std::vector<ClientInfo>>)>;

}  // namespace sibila::node
