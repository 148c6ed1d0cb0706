// An input is a type, and then parts. Each part is read as a value of the type, as JSON, as a constant and as
// a key.

#include <array>

#include "fuzz/targets/target.h"
#include "session/value_codec.h"
#include "types/json.h"
#include "types/key_codec.h"
#include "types/literal.h"
#include "types/value.h"

namespace sibila::fuzz {
namespace {

using types::Type;
using types::TypeKind;
using types::TypePtr;

struct Sample {
  std::string_view type;
  std::string_view json;
};

constexpr auto kSamples = std::to_array<Sample>({
    {"ascii", R"("a\u0000b")"},
    {"bigint", "-9223372036854775808"},
    {"blob", R"("0x00ff")"},
    {"boolean", "true"},
    {"date", R"("2024-02-29")"},
    {"decimal", "-1.50E+3"},
    {"double", "1.0E-300"},
    {"duration", R"("1y2mo3w4d5h6m7s8ms9us10ns")"},
    {"duration", R"("P1Y2M3DT4H5M6S")"},
    {"duration", R"("-P0001-02-03T04:05:06")"},
    {"float", R"("-Infinity")"},
    {"inet", R"("::ffff:1.2.3.4")"},
    {"int", "2147483647"},
    {"smallint", "-32768"},
    {"text", R"("ñ\ud83d\ude00'\"")"},
    {"time", R"("23:59:59.999999999")"},
    {"timestamp", R"("2021-03-04T05:06:07.008-0500")"},
    {"timestamp", R"("2021-03-04 05:06 America/Lima")"},
    {"timeuuid", R"("00000000-0001-1000-8000-000000000000")"},
    {"tinyint", "127"},
    {"uuid", R"("ffffffff-0000-4000-8000-000000000001")"},
    {"varint", "-123456789012345678901234567890"},
});

/// In a type's bytes these follow the indexes of kSamples.
enum Composite : std::uint8_t { kList = kSamples.size(), kSet, kMap, kTuple, kUser, kVector, kTypeCodes };

TypePtr take_fuzzed_type(ByteReader& in, int depth = 0) {
  const std::size_t code = in.take_byte() % (depth < 4 ? std::size_t{kTypeCodes} : kSamples.size());
  if (code < kSamples.size()) return types::find_native(kSamples[code].type);
  const TypePtr first = take_fuzzed_type(in, depth + 1);
  switch (code) {
    case kList: return types::list_of(first, true);
    case kSet: return types::set_of(first, true);
    case kMap: return types::map_of(first, take_fuzzed_type(in, depth + 1), true);
    case kTuple: return types::tuple_of({first, take_fuzzed_type(in, depth + 1)});
    case kUser:
      return types::user_type("ks", "u", {"a", "B"}, {first, take_fuzzed_type(in, depth + 1)}, true);
    default: return types::vector_of(first, 2);
  }
}

Bytes key_of(const Type& type, BytesView value, bool descending) {
  Bytes key;
  types::append_key(key, type, value, descending);
  return key;
}

std::string json_of(const Type& type, std::optional<BytesView> value) {
  std::string json;
  types::append_json(json, type, value);
  return json;
}

void check_printing(const Type& type, BytesView value) {
  const std::string json = json_of(type, value);
  SIBILA_CHECK(types::is_utf8(json) && types::is_utf8(types::to_literal(type, value)));
  // JSON cannot spell every value (NaN, for one), but what it reads back is equal or prints alike. The
  // exception is "", which Cassandra reads as false or as no value for some types.
  if (const auto read = types::from_json(type, json); read && type.is_native() && json != R"("")")
    SIBILA_CHECK(json_of(type, *read) == json || types::compare(type, read->value(), value) == 0);
  if (!type.is_native() || value.empty()) return;
  if (const Result<Bytes> read = types::parse_scalar(type, types::to_text(type, value)))
    SIBILA_CHECK(types::to_text(type, *read) == types::to_text(type, value));
}

void check_key(const Type& type, BytesView value, bool descending) {
  const Bytes key = key_of(type, value, descending);
  ByteReader reader(key);
  Bytes restored;
  types::take_key(reader, type, descending, restored);
  SIBILA_CHECK(reader.ok() && reader.at_end());
  require(types::validate(type, restored));
  SIBILA_CHECK(types::compare(type, value, restored) == 0);
  if (types::key_is_lossy(type) || value == restored) return;
  SIBILA_CHECK(type.contains(TypeKind::kBoolean) || type.contains(TypeKind::kVector));
  SIBILA_CHECK(json_of(type, value) == json_of(type, restored));
}

void check_order(const Type& type, BytesView a, BytesView b, bool descending) {
  const auto order = types::compare(type, a, b) <=> 0;
  SIBILA_CHECK(order == (0 <=> types::compare(type, b, a)));
  if (type.contains(TypeKind::kDuration)) return;
  if (descending) std::swap(a, b);
  SIBILA_CHECK(order == (key_of(type, a, descending).compare(key_of(type, b, descending)) <=> 0));
}

/// The valid values that `part` spells, one way or another.
void read_values(const Type& type, BytesView part, bool descending, std::vector<Bytes>& values) {
  static_cast<void>(session::decode_value(type, part));
  if (types::validate(type, part)) values.push_back(types::normalize(type, part));
  if (types::is_utf8(part)) {
    static_cast<void>(types::split_json_object(part));
    if (const auto value = types::from_json(type, part); value && *value) values.push_back(**value);
    if (const Result<Bytes> value = type.is_native() ? types::parse_scalar(type, part) : invalid("Composite"))
      values.push_back(*value);
  }
  if (type.contains(TypeKind::kDuration)) return;
  ByteReader reader(part);
  Bytes value;
  types::take_key(reader, type, descending, value);
  ByteReader skipper(part);
  types::skip_key(skipper, type, descending);
  SIBILA_CHECK(skipper.ok() == reader.ok() && skipper.rest() == reader.rest());
  // A forged key may give a number of 100,000 digits, which is slow to print.
  if (reader.ok() && value.size() < 10 * part.size() && types::validate(type, value))
    values.push_back(types::normalize(type, value));
}

void run_values(BytesView input) {
  const std::vector<BytesView> parts = parts_of(input);
  ByteReader head(parts[0]);
  const TypePtr type = take_fuzzed_type(head);
  const bool descending = head.take_byte() % 2 == 1;
  std::vector<Bytes> values;
  for (const BytesView part : std::span(parts).subspan(1)) read_values(*type, part, descending, values);
  for (const Bytes& value : values) {
    require(types::validate(*type, value));
    SIBILA_CHECK(types::normalize(*type, value) == value);
    require(session::decode_value(*type, value));
    check_printing(*type, value);
    // A duration has no order, so it is in no key.
    if (!type->contains(TypeKind::kDuration)) check_key(*type, value, descending);
    check_order(*type, values.front(), value, descending);
  }
}

std::vector<Bytes> value_seeds() {
  std::vector<Bytes> seeds;
  for (char code = 0; const auto& [name, json] : kSamples) {
    const std::string quoted = json.starts_with('"') ? std::string(json) : fmt::format("\"{}\"", json);
    const std::string two = fmt::format("[{0}, {0}]", json);
    const std::vector<std::pair<Bytes, std::string>> documents{
        {{code}, std::string(json)},
        {{kList, code}, two},
        {{kSet, code}, two},
        {{kVector, code}, two},
        {{kTuple, code, code}, two},
        {{kMap, code, kList, code}, fmt::format("{{{}: {}}}", quoted, two)},
        {{kUser, code, code}, fmt::format(R"({{"a": {}, "\"B\"": null}})", json)}};
    for (const auto& [head, document] : documents) {
      ByteReader in(head);
      const TypePtr type = take_fuzzed_type(in);
      const Bytes value = require(types::from_json(*type, document)).value();
      seeds.push_back(input_of({head, document}));
      seeds.push_back(input_of({head, value, value}));
      seeds.push_back(input_of({head, key_of(*type, value, false), types::to_text(*type, value)}));
    }
    ++code;
  }
  return seeds;
}

}  // namespace

const Target kValues{"values", Target::Form::kBytes, run_values, value_seeds};

}  // namespace sibila::fuzz
