#pragma once

#include "protocol/requests.h"
#include "session/access.h"

namespace sibila::session {

/// One request to a database. Every one of its statement's options has a value.
struct Exchange {
  Statement statement;
  bool prepares = false;  ///< Its text is to be prepared, not run.
  std::string keyspace;   ///< For the tables that its text names without one.
};

/// What a request points to, besides its exchange.
using Descriptions = std::vector<std::shared_ptr<const protocol::Prepared>>;

/// The result points into `exchange` and `held`.
protocol::Request to_request(const Exchange& exchange, Descriptions& held);

/// The statement of the exchange that a kUnprepared error is about. Null for any other error.
const Preparation* unprepared_statement(const Exchange& exchange, const Error& error);

/// The way to a database: in this process, or over the network.
class Transport {
 public:
  virtual ~Transport() = default;

  /// From any thread. `exchange` lasts until `done` is called. Statements are prepared again as needed.
  virtual void run(const Exchange& exchange, Completion<protocol::Reply> done) = 0;
};

}  // namespace sibila::session
