// An input is a byte of modes, and then a connection's bytes: as they came, or as frames that lack their
// lengths, compression and checksums, which are then supplied.

#include "fuzz/targets/database.h"
#include "protocol/decode_response.h"
#include "protocol/encode_response.h"
#include "protocol/segment.h"
#include "session/access.h"

namespace sibila::fuzz {
namespace {

using namespace protocol;

enum FrameMode : std::uint8_t {
  kSegments = 1,
  kLz4 = 2,
  kMended = 4,
  kSpoiled = 8,
  kServed = 16,
  kSnappy = 32
};

constexpr std::size_t kHeadSize = 5;
constexpr std::string_view kPrepared =
    "UPDATE t USING TTL ? SET m = m + :m WHERE k = :k AND j = 'a' AND c = ? AND d IN ?";

Framing framing_of(int mode) {
  Framing framing{.segments = (mode & kSegments) != 0};
  if ((mode & kSnappy) != 0 && !framing.segments) framing.compression = Compression::kSnappy;
  if ((mode & kLz4) != 0) framing.compression = Compression::kLz4;
  return framing;
}

Bytes mend_frames(BytesView input, Framing framing) {
  FrameWriter writer;
  writer.set_framing(framing);
  for (const BytesView part : parts_of(input)) {
    ByteReader in(part);
    const std::uint8_t first = in.take_byte();
    const Header header{first & 0x7F, first >= 0x80, in.take_byte(), in.take_big_endian<std::int16_t>(),
                        static_cast<Opcode>(in.take_byte())};
    writer.begin(header).append(in.rest());
    writer.end();
  }
  return Bytes(writer.seal());
}

/// Changes one byte of a compressed segment's block, under a right checksum.
void spoil_block(Bytes& segment, std::size_t place) {
  constexpr std::size_t kBefore = 8;
  constexpr std::size_t kAfter = 4;
  ++segment[kBefore + place % (segment.size() - kBefore - kAfter)];
  Bytes plain;
  append_segment(plain, segment.substr(kBefore, segment.size() - kBefore - kAfter), true, false);
  segment.replace(segment.size() - kAfter, kAfter, plain.substr(plain.size() - kAfter));
}

Bytes encoded_request(int version, const Request& request) {
  FrameWriter writer;
  encode_request(writer, version, 1, request);
  return Bytes(writer.seal());
}

void check_request(const Frame& frame, bool is_served) {
  const int version = frame.header.version;
  const Result<Request> request = decode_request(frame);
  if (!request) return SIBILA_CHECK(request.error().code == ErrorCode::kProtocol);
  const Bytes encoded = encoded_request(version, *request);
  BytesView rest = encoded;
  FrameReader reader(kMaxRequestSize);
  SIBILA_CHECK(encoded_request(version, require(decode_request(require(reader.next(rest)).value()))) ==
               encoded);
  if (!is_served) return;
  Database database;
  database.client.protocol_version = version;
  database.run_script(kSampleTables);
  require(database.run(Prepare{kPrepared}));
  static_cast<void>(database.run(*request, (frame.header.flags & frame_flag::kTracing) != 0));
  static_cast<void>(database.run(Query{"SELECT JSON * FROM t"}));
  database.check_stored();
}

void check_response(const Frame& frame) {
  static const ColumnsPtr known = make_columns({{"ks", "t", "k", types::native(types::TypeKind::kInt)}});
  Result<Response> response = decode_response(frame, known);
  if (!response) return SIBILA_CHECK(response.error().code == ErrorCode::kProtocol);
  auto* reply = std::get_if<Reply>(&*response);
  if (reply == nullptr) return;
  const sibila::Rows rows = session::Access::make_rows(std::move(*reply));
  const std::size_t width = rows.columns().size();
  SIBILA_CHECK(rows.size() <= frame.body.size());
  for (const Row row : rows) {
    for (std::size_t column = 0; column < width; ++column) static_cast<void>(row.get(column));
  }
}

void run_frames(BytesView input) {
  ByteReader in(input);
  const std::uint8_t mode = in.take_byte();
  FrameReader reader(kMaxRequestSize);
  reader.framing = framing_of(mode);
  Bytes wire = (mode & kMended) != 0 ? mend_frames(in.rest(), reader.framing) : Bytes(in.rest());
  constexpr std::uint8_t kSpoilable = kSegments | kLz4 | kMended | kSpoiled;
  if ((mode & kSpoilable) == kSpoilable) spoil_block(wire, static_cast<std::uint8_t>(input.back()));

  // The top bits say how much one read of the socket gives.
  const std::size_t step = wire.size() / (1 + (mode >> 5)) + 1;
  Bytes waiting;
  bool is_served = (mode & kServed) != 0;
  for (std::size_t at = 0; at < wire.size(); at += step) {
    BytesView rest = waiting.append(wire, at, step);
    while (true) {
      const Result<std::optional<Frame>> frame = reader.next(rest);
      if (!frame) return;
      if (!*frame) break;
      check_request(**frame, std::exchange(is_served, false));
      check_response(**frame);
    }
    waiting.erase(0, waiting.size() - rest.size());
  }
}

/// Requests of every kind, and the replies to them.
std::vector<Bytes> sample_frames(int version) {
  Database database;
  database.run_script(kSampleTables);
  const Bytes id = std::get<protocol::Prepared>(require(database.run(Prepare{kPrepared})).result).id;
  const Bytes one = big_endian(1);
  const Bytes decimal = one + '\1';
  const Bytes no_elements = big_endian(0);
  const std::vector<BoundValue> values{
      {one}, {.state = BoundValue::State::kUnset}, {one}, {decimal}, {no_elements}};
  const std::vector<Request> requests{
      Startup{{{"CQL_VERSION", "3.0.0"}, {"COMPRESSION", "lz4"}}},
      AskOptions{},
      Register{{"SCHEMA_CHANGE"}},
      AuthResponse{"token"},
      Query{"SELECT * FROM t", {.page_size = 2, .keyspace = "ks", .now = 1'800'000'050}},
      Query{"SELECT k FROM n WHERE k = :k", {.values = {{one}}, .names = {"k"}, .skip_metadata = true}},
      Query{"SELECT (duration)1h, (vector<text, 1>)['a'], {k}, (inet)'::1', (vector<frozen<pair>, 1>)[{a: "
            "1}] FROM n"},
      Query{"DELETE FROM t WHERE k = 1 AND j = 'a'", {.timestamp = 5}},
      Query{"USE ks"},
      Query{"DROP TABLE IF EXISTS none"},
      Query{"ALTER TYPE pair ADD c int"},
      Prepare{kPrepared, "ks"},
      Execute{id, "columns", {.serial_consistency = Consistency::kLocalSerial, .values = values}},
      Execute{"unknown"},
      Batch{.entries = {{true, id, values}, {false, "INSERT INTO t (k, j, s) VALUES (?, 'b', 0)", {{one}}}}}};
  std::vector<Bytes> frames;
  for (const Request& request : requests) {
    frames.push_back(encoded_request(version, request));
    FrameWriter writer;
    const Result<Reply> reply = database.run(request, true);
    reply ? encode_reply(writer, {version}, *reply, {}) : encode_error(writer, {version}, reply.error());
    frames.emplace_back(writer.seal());
  }
  return frames;
}

std::vector<Bytes> frame_seeds() {
  std::vector<Bytes> seeds;
  for (int version = kMinVersion; version <= kMaxVersion; ++version) {
    const int mode = version == 3 ? kSnappy : kLz4 | (version >= 5 ? kSegments : 0);
    const Framing framing = framing_of(mode);
    for (Bytes frame : sample_frames(version)) {
      frame.erase(kHeadSize, sizeof(std::int32_t));
      seeds.push_back(static_cast<char>(mode) + mend_frames(frame, framing));
      seeds.push_back(static_cast<char>(mode | kMended) + input_of({frame, frame}));
      seeds.push_back(static_cast<char>(kMended | kServed) + frame);
    }
  }
  return seeds;
}

}  // namespace

const Target kFrames{"frames", Target::Form::kBytes, run_frames, frame_seeds};

}  // namespace sibila::fuzz
