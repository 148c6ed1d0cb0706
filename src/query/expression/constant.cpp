#include "query/expression/constant.h"

#include <array>
#include <cmath>

#include "base/text.h"
#include "types/big_number.h"
#include "types/constant.h"
#include "types/floating.h"

namespace sibila::query {
namespace {

bool survives_as_double(std::string_view text) {
  const std::optional<Bytes> exact = types::parse_decimal(text);
  const double rounded = types::parse_double(text).value_or(0);
  if (!exact) return true;
  return std::isfinite(rounded) &&
         types::compare_decimals(*exact, *types::parse_decimal(types::format_floating(rounded))) == 0;
}

types::TypeKind preferred_kind(const cql::Term& constant) {
  using enum types::TypeKind;
  switch (constant.kind) {
    case cql::Term::Kind::kString: return is_ascii(constant.text) ? kAscii : kText;
    case cql::Term::Kind::kInteger:
      if (parse_integer<std::int32_t>(constant.text)) return kInt;
      return parse_integer<std::int64_t>(constant.text) ? kBigint : kVarint;
    case cql::Term::Kind::kFloat: return survives_as_double(constant.text) ? kDouble : kDecimal;
    case cql::Term::Kind::kBoolean: return kBoolean;
    case cql::Term::Kind::kUuid: return kUuid;
    case cql::Term::Kind::kHex: return kBlob;
    default: return kDuration;
  }
}

bool may_spell(cql::Term::Kind constant, types::TypeKind type) {
  using enum types::TypeKind;
  using Kind = cql::Term::Kind;
  switch (type) {
    case kAscii:
    case kText:
    case kInet: return constant == Kind::kString;
    case kDate:
    case kTime:
    case kTimestamp: return constant == Kind::kString || constant == Kind::kInteger;
    case kDecimal:
    case kDouble:
    case kFloat: return constant == Kind::kInteger || constant == Kind::kFloat;
    case kBigint:
    case kCounter:
    case kInt:
    case kSmallint:
    case kTinyint:
    case kVarint: return constant == Kind::kInteger;
    case kUuid:
    case kTimeuuid: return constant == Kind::kUuid;
    case kBoolean: return constant == Kind::kBoolean;
    case kBlob: return constant == Kind::kHex;
    case kDuration: return constant == Kind::kDuration || constant == Kind::kInteger;
    case kTuple: return true;
    default: return false;
  }
}

}  // namespace

const types::TypePtr& preferred_type(const cql::Term& constant) {
  return types::native(preferred_kind(constant));
}

types::Fit constant_fit(const cql::Term& constant, const types::Type& type) {
  if (!may_spell(constant.kind, type.kind)) return types::Fit::kNone;
  return preferred_kind(constant) == type.kind ? types::Fit::kExact : types::Fit::kWeak;
}

Result<Bytes> constant_value(const cql::Term& constant, const types::Type& type, std::string_view receiver,
                             const Clock& clock) {
  if (!may_spell(constant.kind, type.kind)) {
    constexpr std::array kKinds{"STRING", "INTEGER", "FLOAT", "BOOLEAN", "UUID", "HEX", "DURATION"};
    return invalid(
        "Invalid {} constant ({}{}) for \"{}\" of type {}", kKinds[static_cast<int>(constant.kind)],
        constant.kind == cql::Term::Kind::kHex ? "0x" : "", constant.text, receiver, types::to_cql(type));
  }
  if (constant.kind == cql::Term::Kind::kFloat && is_digit(constant.text.back()) &&
      std::isinf(types::parse_double(constant.text).value_or(0))) {
    return fail(ErrorCode::kSyntax, "Failed parsing statement: {} is too large for a number", constant.text);
  }
  if (constant.kind == cql::Term::Kind::kHex) return types::parse_value_in_hex(type, constant.text);
  return types::parse_constant(type, constant.text, clock);
}

}  // namespace sibila::query
