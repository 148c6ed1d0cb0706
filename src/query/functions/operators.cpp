#include "cql/print.h"
#include "query/functions/catalog.h"
#include "query/functions/number.h"
#include "types/duration.h"
#include "types/scalar.h"
#include "types/temporal.h"

namespace sibila::query::functions {
namespace {

using enum types::TypeKind;

types::TypeKind operation_result(types::TypeKind left, types::TypeKind right) {
  const bool fractional = is_floating(left) || is_floating(right) || left == kDecimal || right == kDecimal;
  if (width_of(left) == 0 || width_of(right) == 0) return fractional ? kDecimal : kVarint;
  switch (std::max(width_of(left), width_of(right))) {
    case 1: return kTinyint;
    case 2: return kSmallint;
    case 4: return fractional ? kFloat : kInt;
    default: return fractional ? kDouble : kBigint;
  }
}

/// An operator whose refusals at run time are reported as the failure of a function.
Function operation(const std::string& name, types::TypeKind left, types::TypeKind right,
                   types::TypeKind result, std::function<Result<Bytes>(BytesView, BytesView)> body) {
  auto call = [=, compute = std::move(body)](Arguments arguments) -> Result<Value> {
    Result<Bytes> value = compute(*arguments[0], *arguments[1]);
    if (value) return *std::move(value);
    const std::vector spelled{types::to_cql(*types::native(left)), types::to_cql(*types::native(right))};
    return fail_with(ErrorCode::kFunctionFailure,
                     fmt::format("the operation '{} {} {}' failed: {}", spelled[0], cql::operator_sign(name),
                                 spelled[1], value.error().message),
                     {.keyspace = "system", .name = name, .argument_types = spelled});
  };
  return strict(name, {types::native(left), types::native(right)}, types::native(result), std::move(call));
}

Function arithmetic(const std::string& name, types::TypeKind left, types::TypeKind right) {
  const types::TypeKind kind = operation_result(left, right);
  const char sign = cql::operator_sign(name);
  const auto widened = [kind](types::TypeKind from, BytesView value) {
    // As in Cassandra, a fixed-size number reaches a decimal by way of a double: 2 becomes 2.0.
    if (width_of(from) != 0 && kind == kDecimal) {
      return convert_number(kDouble, kind, types::encode_double(to_double(from, value)));
    }
    return convert_number(from, kind, value);
  };
  return operation(name, left, right, kind, [=](BytesView a, BytesView b) -> Result<Bytes> {
    return calculate(sign, kind, TRY(widened(left, a)), TRY(widened(right, b)));
  });
}

Result<Bytes> shift(types::TypeKind kind, BytesView moment, BytesView span, std::int64_t direction) {
  const types::Duration duration = TRY(types::decode_duration(span));
  if (kind == kDate && duration.nanoseconds != 0) {
    return invalid("The duration must have a day precision. Was: {}", types::format_duration(duration));
  }
  if (duration.nanoseconds % 1'000'000 != 0) {
    return invalid("The duration must have a millisecond precision. Was: {}",
                   types::format_duration(duration));
  }
  const std::int64_t start = kind == kDate ? 0 : types::decode_integer(moment);
  std::int64_t day =
      kind == kDate ? types::decode_date(moment) : types::floor_divide(start, types::kMillisecondsPerDay);
  day = types::add_months(day, direction * duration.months) + direction * duration.days;
  if (kind == kDate) return types::encode_date(static_cast<std::int32_t>(day));
  const std::int64_t within =
      types::floor_modulo(start, types::kMillisecondsPerDay) + direction * (duration.nanoseconds / 1'000'000);
  return big_endian(static_cast<std::uint64_t>(day) * types::kMillisecondsPerDay +
                    static_cast<std::uint64_t>(within));
}

}  // namespace

void add_operators(Catalog& catalog) {
  for (const types::TypeKind left : kNumberKinds) {
    for (const types::TypeKind right : kNumberKinds) {
      for (const char* name : {"_add", "_substract", "_multiply", "_divide", "_modulo"}) {
        catalog.add(arithmetic(name, left, right));
      }
    }
    catalog.add(
        strict("_negate", {types::native(left)}, types::native(left),
               [left](Arguments arguments) -> Result<Value> { return TRY(negate(left, *arguments[0])); }));
  }
  for (const types::TypeKind kind : {kTimestamp, kDate}) {
    for (const auto& [name, direction] : {std::pair("_add", 1), std::pair("_substract", -1)}) {
      catalog.add(operation(name, kind, kDuration, kind, [kind, direction](BytesView moment, BytesView span) {
        return shift(kind, moment, span, direction);
      }));
    }
  }
  for (const types::TypeKind left : {kAscii, kText}) {
    for (const types::TypeKind right : {kAscii, kText}) {
      catalog.add(operation("_add", left, right, left == right ? left : kText,
                            [](BytesView a, BytesView b) -> Result<Bytes> { return Bytes(a).append(b); }));
    }
  }
}

}  // namespace sibila::query::functions
