#include <cmath>

#include "query/functions/catalog.h"
#include "query/functions/number.h"
#include "types/big_number.h"
#include "types/scalar.h"

namespace sibila::query::functions {
namespace {

using enum types::TypeKind;
using types::Transcendental;

Result<Value> absolute(types::TypeKind kind, const Bytes& value) {
  const char sign_byte = value[kind == kDecimal ? sizeof(std::int32_t) : 0];
  return (sign_byte & 0x80) != 0 ? TRY(negate(kind, value)) : value;
}

Result<Value> rounded(types::TypeKind kind, const Bytes& value) {
  if (kind == kDecimal) {
    return TRY(types::divide_decimals(value, from_integer(kDecimal, 1), 0, types::Rounding::kHalfUp));
  }
  if (!is_floating(kind)) return value;
  // Halves go up, and the result passes through an integer as wide as the argument.
  const double number = to_double(kind, value);
  const double nearest = std::floor(number) + (number - std::floor(number) >= 0.5 ? 1 : 0);
  const types::TypeKind integer = kind == kFloat ? kInt : kBigint;
  return TRY(
      convert_number(integer, kind, TRY(convert_number(kDouble, integer, types::encode_double(nearest)))));
}

Result<Value> transcendental(Transcendental function, std::string_view name, types::TypeKind kind,
                             const Bytes& value) {
  if (width_of(kind) != 0) {
    const double x = to_double(kind, value);
    const double logarithm = function == Transcendental::kLog ? std::log(x) : std::log10(x);
    return TRY(convert_number(
        kDouble, kind, types::encode_double(function == Transcendental::kExp ? std::exp(x) : logarithm)));
  }
  const Bytes decimal = TRY(convert_number(kind, kDecimal, value));
  if (function != Transcendental::kExp && types::compare_decimals(decimal, from_integer(kDecimal, 0)) <= 0) {
    return failed(name, {&types::native(kind), 1}, *types::native(kind),
                  "the logarithm needs a positive number");
  }
  return TRY(convert_number(kDecimal, kind, TRY(types::decimal_function(function, decimal))));
}

}  // namespace

void add_maths(Catalog& catalog) {
  for (const types::TypeKind kind : kNumberKinds) {
    const types::TypePtr& type = types::native(kind);
    catalog.add(
        strict("abs", {type}, type, [kind](Arguments arguments) { return absolute(kind, *arguments[0]); }));
    catalog.add(
        strict("round", {type}, type, [kind](Arguments arguments) { return rounded(kind, *arguments[0]); }));
    for (const auto& [name, function] :
         {std::pair("exp", Transcendental::kExp), std::pair("log", Transcendental::kLog),
          std::pair("log10", Transcendental::kLog10)}) {
      catalog.add(strict(name, {type}, type, [=](Arguments arguments) {
        return transcendental(function, name, kind, *arguments[0]);
      }));
    }
  }
}

}  // namespace sibila::query::functions
