#pragma once

#include <map>
#include <string>
#include <variant>
#include <vector>

#include "base/result.h"
#include "protocol/frame.h"
#include "protocol/messages.h"

namespace sibila::protocol {

struct Startup {
  std::map<std::string, std::string, std::less<>> options;
};

struct AskOptions {};

struct Register {
  std::vector<std::string> events;
};

struct AuthResponse {
  BytesView token;
};

using Request = std::variant<Startup, AskOptions, Register, AuthResponse, Query, Prepare, Execute, Batch>;

/// The result points into the frame. Every refusal is kProtocol. An EXECUTE keeps its values in `room`, so a
/// caller that passes on those of the last one allocates nothing.
Result<Request> decode_request(const Frame& frame, std::vector<BoundValue> room = {});

void encode_request(FrameWriter& writer, int version, std::int16_t stream, const Request& request, bool is_traced = false);

}  // namespace sibila::protocol
