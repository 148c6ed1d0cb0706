#include "protocol/decode_response.h"
#include "protocol/encode_response.h"
#include "protocol/requests.h"
#include "protocol/type_codec.h"
#include "unit/support/random_values.h"

namespace sibila::protocol {
namespace {

TEST(Varints, OfEveryLengthAreReadWhateverFollows) {
  for (int bits = 0; bits <= 64; ++bits) {
    const std::uint64_t ones = bits == 0 ? 0 : ~std::uint64_t{0} >> (64 - bits);
    for (const std::uint64_t value : {ones, ones + 1, ones & 0xA5C3'96F0'5A3C'690F}) {
      for (const Bytes& after : {Bytes(), Bytes(9, '\0'), Bytes(9, '\xFF')}) {
        Bytes bytes;
        append_varint(bytes, value);
        ByteReader reader(bytes += after);
        EXPECT_EQ(reader.take_varint(), value);
        EXPECT_EQ(reader.rest(), after);
      }
    }
  }
}

RC_GTEST_PROP(Frames, ArriveWholeHoweverTheBytesAreCut, ()) {
  const int version = pick(kMinVersion, kMaxVersion);
  FrameWriter writer;
  FrameReader reader(kMaxRequestSize);
  const auto compression = static_cast<Compression>(pick(0, version >= 5 ? 1 : 2));
  writer.set_framing(reader.framing = {.segments = version >= 5, .compression = compression});
  std::vector<Bytes> sent;
  for (int left = pick(1, 6); left > 0; --left) {
    sent.push_back(pick_bytes(0, 20) + Bytes(*rc::gen::element(0, 300, 131'040, 300'000), 'x'));
    writer.begin({.version = version}) += sent.back();
    writer.end();
  }
  std::vector<Bytes> received;
  Bytes arrived;
  for (BytesView wire = writer.seal(); !wire.empty();) {
    const BytesView piece = wire.substr(0, *rc::gen::element(1, 7, 5000, 200'000));
    wire.remove_prefix(piece.size());
    BytesView rest = arrived.append(piece);
    while (const std::optional<Frame> frame = must(reader.next(rest))) received.emplace_back(frame->body);
    arrived.erase(0, arrived.size() - rest.size());
  }
  RC_ASSERT(received == sent);
}

RC_GTEST_PROP(Types, ReadBackInEveryVersion, ()) {
  const types::TypePtr type = pick_type();
  Bytes encoded;
  append_type(encoded, *type, pick(kMinVersion, kMaxVersion));
  ByteReader in(encoded);
  RC_ASSERT(types::fit(*take_type(in), *type) == types::Fit::kExact);
  RC_ASSERT(in.ok() && in.at_end());
}

TEST(Types, AVectorOfCollectionsIsNotTakenForABlob) {
  const types::TypePtr type = types::vector_of(types::set_of(types::native(types::TypeKind::kInt), true), 1);
  Bytes encoded;
  append_type(encoded, *type, kMaxVersion);
  ByteReader in(encoded);
  EXPECT_EQ(types::fit(*take_type(in), *type), types::Fit::kExact);
}

RC_GTEST_PROP(Responses, ThatAreCutShortAreRefused, ()) {
  Rows rows{.columns = make_columns({{"ks", "t", "v", pick_type()}}), .count = 1, .paging_state = "state"};
  append_value(rows.data, pick_value(*rows.columns->specs[0].type));
  FrameWriter writer;
  encode_reply(writer, {}, {rows, {"a warning"}}, {});
  BytesView wire = writer.seal();
  FrameReader reader(kMaxResponseSize);
  Frame frame = must(reader.next(wire)).value();
  RC_ASSERT(std::get<Rows>(std::get<Reply>(must(decode_response(frame, nullptr))).result).data == rows.data);
  frame.body.remove_suffix(pick(1, static_cast<int>(frame.body.size())));
  RC_ASSERT(!decode_response(frame, nullptr));
}

TEST(Responses, ATimeoutOfAConditionalWriteEndsInItsContentionsFromVersion5) {
  using namespace std::string_view_literals;
  for (const auto& [version, write_type, ending, contentions] :
       {std::tuple(5, "CAS", "\0\3CAS\1\2"sv, 258), std::tuple(4, "CAS", "\0\3CAS"sv, 0),
        std::tuple(5, "SIMPLE", "\0\6SIMPLE"sv, 0)}) {
    const ErrorDetails details{.consistency = Consistency::kSerial,
                               .required = 2,
                               .received = 1,
                               .write_type = write_type,
                               .contentions = 258};
    FrameWriter writer;
    encode_error(writer, {version}, fail_with(ErrorCode::kWriteTimeout, "Late", details).error());
    BytesView wire = writer.seal();
    FrameReader reader(kMaxResponseSize);
    const Frame frame = must(reader.next(wire)).value();
    EXPECT_TRUE(frame.body.ends_with(ending)) << version << write_type;
    const Error read = std::get<Error>(must(decode_response(frame, nullptr)));
    EXPECT_EQ(std::tuple(read.details->required, read.details->received, read.details->contentions),
              std::tuple(2, 1, contentions));
  }
}

TEST(Requests, ReadBackWithEveryOption) {
  const QueryOptions options{.consistency = Consistency::kQuorum,
                             .serial_consistency = Consistency::kLocalSerial,
                             .values = {{"a"}, {.state = BoundValue::State::kUnset}},
                             .names = {"x", "y"},
                             .skip_metadata = true,
                             .page_size = 7,
                             .paging_state = "state",
                             .timestamp = -5,
                             .keyspace = "ks",
                             .now = 9};
  FrameWriter writer;
  encode_request(writer, 5, 3, Query{"text", options});
  BytesView wire = writer.seal();
  FrameReader reader(kMaxRequestSize);
  const QueryOptions read = std::get<Query>(must(decode_request(*must(reader.next(wire))))).options;
  const auto fields = [](const QueryOptions& of) {
    return std::tuple(of.consistency, of.serial_consistency, of.values[0].bytes, of.values[1].state, of.names,
                      of.skip_metadata, of.page_size, of.paging_state, of.timestamp, of.keyspace, of.now);
  };
  EXPECT_EQ(fields(read), fields(options));
}

}  // namespace
}  // namespace sibila::protocol
