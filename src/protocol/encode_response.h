#pragma once

#include "base/result.h"
#include "protocol/frame.h"
#include "protocol/messages.h"

namespace sibila::protocol {

inline constexpr std::string_view kCqlVersion = "3.4.7";

/// Which request a response answers.
struct Addressee {
  int version = kMaxVersion;
  std::int16_t stream = 0;
};

/// What the sender of an EXECUTE knows of its result's columns.
struct KnownColumns {
  bool skip = false;
  Bytes id;  ///< From v5.
  bool from_execute = false;
};

void encode_ready(FrameWriter& writer, Addressee to);
void encode_authenticate(FrameWriter& writer, Addressee to, std::string_view authenticator);
void encode_auth_success(FrameWriter& writer, Addressee to);
void encode_supported(FrameWriter& writer, Addressee to);
void encode_error(FrameWriter& writer, Addressee to, const Error& error);
void encode_reply(FrameWriter& writer, Addressee to, const Reply& reply, const KnownColumns& known);
/// As REGISTER names it.
std::string_view name_of(const Notice& event);
void encode_event(FrameWriter& writer, int version, const Notice& event);

/// Gives `specs` their id.
ColumnsPtr make_columns(std::vector<ColumnSpec> specs);

}  // namespace sibila::protocol
