#include "types/big_number.h"
#include "types/json.h"
#include "types/literal.h"
#include "unit/support/random_values.h"

namespace sibila::types {
namespace {

RC_GTEST_PROP(Values, WhateverPassesValidationCanBeUsed, ()) {
  for (int round = 0; round < 50; ++round) {
    const TypePtr type = pick_type();
    Bytes bytes = pick_value(*type);
    RC_ASSERT(validate(*type, bytes).has_value());
    bytes.replace(pick(0, static_cast<int>(bytes.size())), pick(0, 2), pick_bytes(0, 2));
    if (!validate(*type, bytes)) continue;
    const Bytes value = normalize(*type, bytes);
    RC_ASSERT(compare(*type, value, value) == 0);
    RC_ASSERT(normalize(*type, value) == value);
    std::string json;
    append_json(json, *type, value);
    RC_ASSERT(is_utf8(json + to_literal(*type, value)));
  }
}

RC_GTEST_PROP(Values, ScalarsReadBackFromTheirText, ()) {
  using enum TypeKind;
  for (const TypeKind kind :
       {kBigint, kBlob, kBoolean, kDecimal, kDouble, kFloat, kText, kTime, kTinyint, kUuid, kVarint}) {
    const Type& type = *native(kind);
    const Bytes value = pick_value(type);
    RC_ASSERT(compare(type, must(parse_scalar(type, to_text(type, value))), value) == 0);
  }
}

TEST(Json, DeepDocumentsAreRefused) {
  EXPECT_FALSE(from_json(*native(TypeKind::kInt), std::string(100'000, '[')));
}

TEST(Numbers, TooManyBytesAreRefusedAndNeverMade) {
  const Bytes longest = must(parse_scalar(*native(TypeKind::kDecimal), std::string(kMaxDigits, '9')));
  for (const TypeKind kind : {TypeKind::kVarint, TypeKind::kDecimal}) {
    EXPECT_TRUE(validate(*native(kind), longest));
    EXPECT_FALSE(validate(*native(kind), Bytes(kMaxNumberBytes + 1, 'n')));
  }
  EXPECT_FALSE(add_decimals(longest, must(parse_scalar(*native(TypeKind::kDecimal), "1e-90000"))));
}

TEST(Numbers, TextOfTooManyDigitsIsRefused) {
  EXPECT_FALSE(parse_scalar(*native(TypeKind::kVarint), std::string(1'000'000, '9')));
}

}  // namespace
}  // namespace sibila::types
