#include "views/partial.h"

#include "query/functions/catalog.h"
#include "query/functions/number.h"
#include "schema/ledger.h"
#include "store/place.h"
#include "types/big_number.h"
#include "types/scalar.h"
#include "types/value.h"

namespace sibila::views {
namespace {

namespace functions = query::functions;
using Output = query::ViewPlan::Output;
using Total = query::ViewPlan::Total;
using types::TypeKind;

bool adds_up(const Output& output) {
  return output.total == Total::kSum || output.total == Total::kAverage;
}

/// The type that a partial total has. A sum of integers wraps round as CQL's does, and a mean must not.
types::TypePtr partial_type(const Output& output) {
  const TypeKind kind = output.type->kind;
  if (!adds_up(output) || functions::width_of(kind) == 0) return output.type;
  if (functions::is_floating(kind)) return types::native(TypeKind::kDouble);
  return types::native(output.total == Total::kAverage && kind == TypeKind::kBigint ? TypeKind::kVarint
                                                                                    : TypeKind::kBigint);
}

Result<Bytes> mean_of(TypeKind kind, BytesView sum, std::uint64_t count) {
  const Bytes divisor = functions::from_integer(kind, static_cast<std::int64_t>(count));
  if (kind != TypeKind::kDecimal) return functions::calculate('/', kind, sum, divisor);
  return types::divide_decimals(sum, divisor, types::decimal_scale(sum), types::Rounding::kHalfEven);
}

/// What a row adds to a total. Nothing if that skips it.
query::Value member_term(const Output& output, BytesView value) {
  if (output.total == Total::kCount) return Bytes();
  if (!adds_up(output)) return Bytes(value);
  if (value.empty()) return std::nullopt;
  Result<Bytes> widened = functions::convert_number(output.type->kind, partial_type(output)->kind, value);
  return widened ? query::Value(*std::move(widened)) : std::nullopt;
}

}  // namespace

PartialTotal::PartialTotal(const KeptView& view) : view_(view) {
  for (const Output& output : view.plan.outputs) {
    Term& term = terms_.emplace_back();
    if (output.total == Total::kNone || output.total == Total::kCount) continue;
    const char* function = adds_up(output) ? "sum" : output.total == Total::kMin ? "min" : "max";
    term.values = functions::make_accumulator(function, partial_type(output));
  }
}

Result<> PartialTotal::add(const model::RowView& row) {
  const auto cell = std::ranges::find(row.cells, schema::kLedgerValue, &model::CellView::column);
  if (cell == row.cells.end()) return store::damaged("ledger");
  ByteReader in(cell->value);
  const BytesView spelling = in.take_sized();
  if (std::exchange(is_empty_, false)) originals_ = spelling;
  expires_at_ = std::max(expires_at_, cell->expires_at);
  for (std::size_t output = 0; output < terms_.size(); ++output) {
    const Output& planned = view_.plan.outputs[output];
    if (planned.total == Total::kNone) continue;
    const std::uint64_t count = in.take_varint();
    const BytesView value = in.take_sized();
    Term& term = terms_[output];
    term.count += count;
    if (count == 0 || !term.values) continue;
    if (!in.ok() || !types::validate(*partial_type(planned), value)) return store::damaged("ledger");
    if ((adds_up(planned) && value.empty()) || !term.values->add(value)) term.has_overflowed = true;
  }
  return in.ok() ? Result<>() : store::damaged("ledger");
}

Result<Bytes> PartialTotal::encode() {
  Bytes out;
  append_sized(out, originals_);
  for (std::size_t output = 0; output < terms_.size(); ++output) {
    if (view_.plan.outputs[output].total == Total::kNone) continue;
    const Term& term = terms_[output];
    append_varint(out, term.count);
    append_sized(
        out, term.values && !term.has_overflowed ? TRY(term.values->result()).value_or(Bytes()) : Bytes());
  }
  return out;
}

Result<query::Value> PartialTotal::result(std::size_t output) {
  const Output& planned = view_.plan.outputs[output];
  const Term& term = terms_[output];
  if (planned.total == Total::kCount) return types::encode_bigint(static_cast<std::int64_t>(term.count));
  if (term.count == 0 || term.has_overflowed) return std::nullopt;
  Bytes value = TRY(term.values->result()).value_or(Bytes());
  if (!adds_up(planned)) return value;
  const TypeKind kind = partial_type(planned)->kind;
  const Result<Bytes> total = planned.total == Total::kAverage ? mean_of(kind, value, term.count) : value;
  if (!total) return std::nullopt;
  return TRY(functions::convert_number(kind, planned.type->kind, *total));
}

Bytes encode_member(const KeptView& view, const Derivation& derived) {
  Bytes out;
  append_sized(out, derived.originals);
  for (std::size_t output = 0; output < view.plan.outputs.size(); ++output) {
    const Output& planned = view.plan.outputs[output];
    if (planned.total == Total::kNone) continue;
    const auto cell = std::ranges::find(derived.cells, output, &Derivation::Cell::output);
    const query::Value term =
        cell == derived.cells.end() ? std::nullopt : member_term(planned, cell->copied.value);
    append_varint(out, term ? 1 : 0);
    append_sized(out, term.value_or(Bytes()));
  }
  return out;
}

}  // namespace sibila::views
