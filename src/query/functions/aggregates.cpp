#include <cmath>

#include "query/functions/catalog.h"
#include "query/functions/number.h"
#include "types/big_number.h"
#include "types/scalar.h"
#include "types/value.h"

namespace sibila::query::functions {
namespace {

using enum types::TypeKind;

class Count final : public Accumulator {
 public:
  Result<> add(BytesView /*value*/) override {
    ++count_;
    return {};
  }
  Result<Value> result() override { return types::encode_bigint(count_); }

 private:
  std::int64_t count_ = 0;
};

class Extreme final : public Accumulator {
 public:
  Extreme(types::TypePtr type, int direction) : type_(std::move(type)), direction_(direction) {}

  Result<> add(BytesView value) override {
    const int order = best_ ? types::compare(*type_, value, *best_) : direction_;
    if (order != 0 && (order > 0) == (direction_ > 0)) best_ = value;
    return {};
  }
  Result<Value> result() override { return best_; }

 private:
  types::TypePtr type_;
  int direction_;
  Value best_;
};

/// A sum or a mean. It skips empty values, and is zero if there is nothing else.
class Total : public Accumulator {
 public:
  Total(types::TypeKind kind, bool mean) : kind_(kind), mean_(mean) {}

 protected:
  types::TypeKind kind_;
  bool mean_;
  std::int64_t count_ = 0;
};

class IntegerTotal final : public Total {
 public:
  using Total::Total;

  Result<> add(BytesView value) override {
    if (value.empty()) return {};
    ++count_;
    sum_ += types::decode_integer(value);
    return {};
  }

  Result<Value> result() override {
    return from_integer(kind_, static_cast<std::int64_t>(mean_ && count_ > 0 ? sum_ / count_ : sum_));
  }

 private:
  __int128 sum_ = 0;
};

/// Kahan's compensated sum.
class FloatingTotal final : public Total {
 public:
  using Total::Total;

  Result<> add(BytesView value) override {
    if (value.empty()) return {};
    ++count_;
    const double number = kind_ == kFloat ? types::decode_float(value) : types::decode_double(value);
    const double corrected = number - compensation_;
    const double next = sum_ + corrected;
    compensation_ = (next - sum_) - corrected;
    sum_ = next;
    plain_sum_ += number;
    if (mean_) wide_sum_ += number;
    return {};
  }

  Result<Value> result() override {
    double total = sum_ + compensation_;
    if (std::isnan(total) && std::isinf(plain_sum_)) total = plain_sum_;
    if (mean_ && count_ > 0) {
      total = std::isfinite(total) ? total / static_cast<double>(count_)
                                   : static_cast<double>(wide_sum_ / count_);
    }
    return TRY(convert_number(kDouble, kind_, types::encode_double(total)));
  }

 private:
  double sum_ = 0;
  double compensation_ = 0;
  double plain_sum_ = 0;
  long double wide_sum_ = 0;  ///< For a mean whose sum overflows.
};

class BigTotal final : public Total {
 public:
  using Total::Total;

  Result<> add(BytesView value) override {
    if (value.empty()) return {};
    ++count_;
    Bytes step(value);
    if (mean_ && kind_ == kDecimal) {
      // Cassandra keeps a running mean at the scale of its inputs, and rounds at every step.
      step = TRY(calculate('-', kDecimal, value, total_));
      step = TRY(types::divide_decimals(step, from_integer(kDecimal, count_), types::decimal_scale(step),
                                        types::Rounding::kHalfEven));
    }
    total_ = TRY(calculate('+', kind_, total_, step));
    return {};
  }

  Result<Value> result() override {
    if (!mean_ || kind_ == kDecimal || count_ == 0) return total_;
    return TRY(calculate('/', kVarint, total_, types::encode_varint(count_)));
  }

 private:
  Bytes total_ = from_integer(kind_, 0);
};

Function aggregate(const std::string& name, const types::TypePtr& type) {
  return {.name = name, .parameters = {type}, .result = type, .accumulate = [name, type] {
            return make_accumulator(name, type);
          }};
}

}  // namespace

std::unique_ptr<Accumulator> make_accumulator(std::string_view name, const types::TypePtr& type) {
  if (name == "min" || name == "max") {
    return std::make_unique<Extreme>(type->kind == kCounter ? types::native(kBigint) : type,
                                     name == "max" ? 1 : -1);
  }
  const bool mean = name == "avg";
  if (is_floating(type->kind)) return std::make_unique<FloatingTotal>(type->kind, mean);
  if (width_of(type->kind) == 0) return std::make_unique<BigTotal>(type->kind, mean);
  return std::make_unique<IntegerTotal>(type->kind, mean);
}

void add_aggregates(Catalog& catalog) {
  const auto count = [] { return std::make_unique<Count>(); };
  catalog.add({.name = "count_rows", .result = types::native(kBigint), .accumulate = count});
  catalog.add({.name = "count",
               .parameters = {types::native(kBlob)},
               .result = types::native(kBigint),
               .accumulate = count});
  for (const char* name : {"min", "max"}) {
    catalog.add(name, [name](const Call& call) -> Result<Function> {
      return aggregate(name, TRY(argument_type(call, 0, 1, "any")));
    });
  }
  for (const types::TypeKind kind : kNumberKinds) {
    for (const char* name : {"sum", "avg"}) catalog.add(aggregate(name, types::native(kind)));
  }
}

}  // namespace sibila::query::functions
