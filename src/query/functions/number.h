#pragma once

#include <array>

#include "base/result.h"
#include "types/type.h"

/// Arithmetic on values of the numeric types, with Java's results: fixed-size integers wrap around.
/// Values are valid and not empty.
namespace sibila::query::functions {

inline constexpr std::array kNumberKinds{
    types::TypeKind::kTinyint, types::TypeKind::kSmallint, types::TypeKind::kInt,
    types::TypeKind::kBigint,  types::TypeKind::kFloat,    types::TypeKind::kDouble,
    types::TypeKind::kDecimal, types::TypeKind::kVarint,   types::TypeKind::kCounter};

bool is_number(types::TypeKind kind);
bool is_floating(types::TypeKind kind);
/// The bytes in a value of a fixed-size number; 0 for varint and decimal.
std::size_t width_of(types::TypeKind kind);

Bytes from_integer(types::TypeKind kind, std::int64_t number);
double to_double(types::TypeKind kind, BytesView value);
Result<Bytes> convert_number(types::TypeKind from, types::TypeKind to, BytesView value);

/// `sign` is one of + - * / %. The operands and the result are of one kind.
Result<Bytes> calculate(char sign, types::TypeKind kind, BytesView left, BytesView right);
Result<Bytes> negate(types::TypeKind kind, BytesView value);

}  // namespace sibila::query::functions
