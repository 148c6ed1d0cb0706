#pragma once

#include <string>
#include <variant>

#include "base/result.h"
#include "protocol/frame.h"
#include "protocol/messages.h"

namespace sibila::protocol {

/// READY, SUPPORTED or AUTH_SUCCESS.
struct Accepted {};

struct Authenticate {
  std::string authenticator;
};

struct Event {
  std::string type;
};

/// An Error here is the server's answer.
using Response = std::variant<Error, Accepted, Authenticate, Event, Reply>;

/// `known` stands in for the columns of rows that come without them. Rows are checked to be whole; their
/// values are not. Fails with kProtocol.
Result<Response> decode_response(const Frame& frame, const ColumnsPtr& known);

}  // namespace sibila::protocol
