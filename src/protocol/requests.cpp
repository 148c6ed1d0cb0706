#include "protocol/requests.h"

#include <array>

#include "base/overloaded.h"
#include "protocol/notation.h"
#include "ring/consistency.h"
#include "types/value.h"

namespace sibila::protocol {
namespace {

constexpr std::uint32_t kWithValues = 0x001;
constexpr std::uint32_t kSkipMetadata = 0x002;
constexpr std::uint32_t kWithPageSize = 0x004;
constexpr std::uint32_t kWithPagingState = 0x008;
constexpr std::uint32_t kWithSerialConsistency = 0x010;
constexpr std::uint32_t kWithTimestamp = 0x020;
constexpr std::uint32_t kWithNames = 0x040;
constexpr std::uint32_t kWithKeyspace = 0x080;
constexpr std::uint32_t kWithNow = 0x100;
constexpr std::uint32_t kPrepareWithKeyspace = 0x01;
constexpr std::int32_t kNullLength = -1;
constexpr std::int32_t kUnsetLength = -2;

class RequestDecoder {
 public:
  RequestDecoder(const Frame& frame, std::vector<BoundValue> room)
      : in_(frame.body), version_(frame.header.version), room_(std::move(room)) {
    if ((frame.header.flags & frame_flag::kCustomPayload) != 0) skip_bytes_map(in_);
  }

  Result<Request> decode(Opcode opcode) {
    Result<Request> request = body(opcode);
    if (!in_.ok())
      return fail(ErrorCode::kProtocol, "Malformed request: the frame ends before its contents do");
    if (has_bad_text_) return fail(ErrorCode::kProtocol, "Cannot decode string as UTF8");
    return request;
  }

 private:
  Result<Request> body(Opcode opcode) {
    switch (opcode) {
      case Opcode::kStartup: return startup();
      case Opcode::kOptions: return AskOptions{};
      case Opcode::kRegister: return registration();
      case Opcode::kAuthResponse: return AuthResponse{in_.take_value().value_or("")};
      case Opcode::kQuery: return query();
      case Opcode::kPrepare: return prepare();
      case Opcode::kExecute: return execute();
      case Opcode::kBatch: return batch();
      default: return fail(ErrorCode::kProtocol, "Unknown opcode {} for a request", static_cast<int>(opcode));
    }
  }

  Startup startup() {
    Startup result;
    for (int left = take_short(in_); left > 0 && in_.ok(); --left) {
      const std::string key(string());
      result.options[key] = string();
    }
    return result;
  }

  Register registration() {
    Register result{take_strings(in_)};
    for (const std::string& event : result.events) as_text(event);
    return result;
  }

  /// Text may be quoted in a refusal, which a driver could not decode unless it is UTF-8.
  std::string_view as_text(std::string_view text) {
    has_bad_text_ = has_bad_text_ || !types::is_utf8(text);
    return text;
  }
  std::string_view string() { return as_text(take_string(in_)); }
  std::string_view statement_text() { return as_text(take_long_string(in_)); }

  Result<Request> query() {
    Query result{.text = statement_text()};
    TRY(options(result.options));
    return result;
  }

  Result<Request> prepare() {
    Prepare result{.text = statement_text()};
    if (version_ >= 5 && (take_int(in_) & kPrepareWithKeyspace) != 0) result.keyspace = string();
    return result;
  }

  Result<Request> execute() {
    room_.clear();
    Execute result{.id = take_string(in_), .options = {.values = std::move(room_)}};
    if (version_ >= 5) result.result_metadata_id = take_string(in_);
    TRY(options(result.options));
    return result;
  }

  Result<Request> batch() {
    const std::uint8_t kind = in_.take_byte();
    if (kind > static_cast<int>(Batch::Kind::kCounter)) {
      return fail(ErrorCode::kProtocol, "Invalid BATCH message type {}", kind);
    }
    Batch result{.kind = static_cast<Batch::Kind>(kind)};
    for (int left = take_short(in_); left > 0 && in_.ok(); --left) {
      const std::uint8_t form = in_.take_byte();
      if (form > 1) return fail(ErrorCode::kProtocol, "Invalid query kind in BATCH messages: {}", form);
      Batch::Entry& entry = result.entries.emplace_back();
      entry.prepared = form == 1;
      entry.text_or_id = entry.prepared ? take_string(in_) : statement_text();
      TRY(values(entry.values, nullptr));
    }
    TRY(options(result.options));
    return result;
  }

  Result<> values(std::vector<BoundValue>& all, std::vector<std::string_view>* names) {
    const std::size_t count = take_short(in_);
    all.reserve(std::min(count, in_.rest().size() / sizeof(std::int32_t)));
    while (all.size() < count && in_.ok()) {
      if (names != nullptr) names->push_back(string());
      const std::int32_t size = take_int(in_);
      if (size >= 0) {
        all.emplace_back().bytes = in_.take(size);
      } else if (size == kNullLength || version_ < 4) {
        all.push_back({.state = BoundValue::State::kNull});
      } else if (size == kUnsetLength) {
        all.push_back({.state = BoundValue::State::kUnset});
      } else {
        return fail(ErrorCode::kProtocol, "Invalid ByteBuf length {}", size);
      }
    }
    return {};
  }

  Result<Consistency> consistency() {
    const std::uint16_t code = take_short(in_);
    if (const auto level = ring::consistency_from_code(code)) return *level;
    return fail(ErrorCode::kProtocol, "Unknown code {} for a consistency level", code);
  }

  Result<> options(QueryOptions& result) {
    result.consistency = TRY(consistency());
    const std::uint32_t flags =
        version_ >= 5 ? in_.take_big_endian<std::uint32_t>() : in_.take_byte() & 0x7FU;
    const auto has = [flags](std::uint32_t flag) { return (flags & flag) != 0; };
    if (has(kWithValues)) TRY(values(result.values, has(kWithNames) ? &result.names : nullptr));
    result.skip_metadata = has(kSkipMetadata);
    if (has(kWithPageSize)) result.page_size = take_int(in_);
    if (has(kWithPagingState)) result.paging_state = in_.take_value();
    if (has(kWithSerialConsistency)) result.serial_consistency = TRY(consistency());
    if (has(kWithTimestamp)) result.timestamp = in_.take_big_endian<Timestamp>();
    if (result.timestamp == std::numeric_limits<Timestamp>::min()) {
      return fail(ErrorCode::kProtocol, "Out of bound timestamp, must be in [{}, {}]", *result.timestamp + 1,
                  std::numeric_limits<Timestamp>::max());
    }
    if (has(kWithKeyspace)) result.keyspace = string();
    if (has(kWithNow)) result.now = in_.take_big_endian<std::uint32_t>();
    return {};
  }

  ByteReader in_;
  int version_;
  std::vector<BoundValue> room_;
  bool has_bad_text_ = false;
};

void append_bound_values(Bytes& out, const std::vector<BoundValue>& values,
                         std::span<const std::string_view> names) {
  append_short(out, values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!names.empty()) append_string(out, names[i]);
    if (values[i].state == BoundValue::State::kSet) {
      append_value(out, values[i].bytes);
    } else {
      append_int(out, values[i].state == BoundValue::State::kNull ? kNullLength : kUnsetLength);
    }
  }
}

void append_options(Bytes& out, const QueryOptions& options, int version) {
  const bool with_serial = options.serial_consistency != Consistency::kSerial;
  const bool with_keyspace = version >= 5 && !options.keyspace.empty();
  const bool with_now = version >= 5 && options.now;
  const std::uint32_t flags =
      (options.values.empty() ? 0 : kWithValues) | (options.skip_metadata ? kSkipMetadata : 0) |
      (options.page_size > 0 ? kWithPageSize : 0) | (options.paging_state ? kWithPagingState : 0) |
      (with_serial ? kWithSerialConsistency : 0) | (options.timestamp ? kWithTimestamp : 0) |
      (options.names.empty() ? 0 : kWithNames) | (with_keyspace ? kWithKeyspace : 0) |
      (with_now ? kWithNow : 0);
  append_short(out, static_cast<std::size_t>(options.consistency));
  if (version >= 5) {
    append_big_endian(out, flags);
  } else {
    out.push_back(static_cast<char>(flags));
  }
  if (!options.values.empty()) append_bound_values(out, options.values, options.names);
  if (options.page_size > 0) append_int(out, options.page_size);
  if (options.paging_state) append_value(out, options.paging_state);
  if (with_serial) append_short(out, static_cast<std::size_t>(options.serial_consistency));
  if (options.timestamp) append_big_endian(out, *options.timestamp);
  if (with_keyspace) append_string(out, options.keyspace);
  if (with_now) append_big_endian(out, static_cast<std::uint32_t>(*options.now));
}

void append_batch(Bytes& out, const Batch& batch, int version) {
  out.push_back(static_cast<char>(batch.kind));
  append_short(out, batch.entries.size());
  for (const Batch::Entry& entry : batch.entries) {
    out.push_back(static_cast<char>(entry.prepared));
    if (entry.prepared) {
      append_string(out, entry.text_or_id);
    } else {
      append_value(out, entry.text_or_id);
    }
    append_bound_values(out, entry.values, {});
  }
  append_options(out, batch.options, version);
}

}  // namespace

Result<Request> decode_request(const Frame& frame, std::vector<BoundValue> room) {
  if (frame.header.is_response)
    return fail(ErrorCode::kProtocol, "Wrong protocol direction: expected a request");
  return RequestDecoder(frame, std::move(room)).decode(frame.header.opcode);
}

void encode_request(FrameWriter& writer, int version, std::int16_t stream, const Request& request, bool is_traced) {
  constexpr std::array kOpcodes{Opcode::kStartup, Opcode::kOptions, Opcode::kRegister, Opcode::kAuthResponse,
                                Opcode::kQuery,   Opcode::kPrepare, Opcode::kExecute,  Opcode::kBatch};
  Bytes& out = writer.begin({.version = version, .flags = is_traced ? frame_flag::kTracing : std::uint8_t{0}, .stream = stream, .opcode = kOpcodes[request.index()]});
  std::visit(Overloaded{
                 [&](const Startup& startup) {
                   append_short(out, startup.options.size());
                   for (const auto& [key, value] : startup.options) {
                     append_string(out, key);
                     append_string(out, value);
                   }
                 },
                 [](const AskOptions&) {},
                 [&](const Register& wanted) { append_strings(out, wanted.events); },
                 [&](const AuthResponse& response) { append_value(out, response.token); },
                 [&](const Query& query) {
                   append_value(out, query.text);
                   append_options(out, query.options, version);
                 },
                 [&](const Prepare& prepare) {
                   append_value(out, prepare.text);
                   if (version < 5) return;
                   append_big_endian(out, prepare.keyspace.empty() ? 0 : kPrepareWithKeyspace);
                   if (!prepare.keyspace.empty()) append_string(out, prepare.keyspace);
                 },
                 [&](const Execute& execute) {
                   append_string(out, execute.id);
                   if (version >= 5) append_string(out, execute.result_metadata_id);
                   append_options(out, execute.options, version);
                 },
                 [&](const Batch& batch) { append_batch(out, batch, version); },
             },
             request);
  writer.end();
}

}  // namespace sibila::protocol
