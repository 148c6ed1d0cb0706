#pragma once

#include <string>

#include "protocol/messages.h"
#include "query/environment.h"

namespace sibila::query {

/// `done`, but it first records a trace of the request and names that in the reply.
Completion<protocol::Reply> traced(Completion<protocol::Reply> done, std::string request,
                                   std::map<std::string, std::string> parameters, const Client& client,
                                   const Environment& environment);

}  // namespace sibila::query
