#pragma once

#include <vector>

#include "client/connection.h"
#include "ring/token.h"

namespace sibila::client {

/// A node, as the system tables describe it.
struct Member {
  std::string host_id;
  std::string data_centre;
  net::Endpoint endpoint;  ///< Its port is 0 if the server does not say.
  std::vector<ring::Token> tokens;
  Value schema_version;
};

/// Asks a node about the cluster. That node comes first.
void survey(const std::shared_ptr<Connection>& connection, Deadline deadline,
            Completion<std::vector<Member>> done);

}  // namespace sibila::client
