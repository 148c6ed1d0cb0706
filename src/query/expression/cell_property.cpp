#include "query/expression/cell_property.h"

#include <algorithm>

#include "query/view/source_times.h"
#include "types/composite.h"
#include "types/scalar.h"
#include "types/value.h"

namespace sibila::query {
namespace {

/// The cells behind what is selected. A field that is null has a null in its place.
using Cells = std::vector<const model::CellView*>;

Result<Cells> cells_behind(const Expression& selected, const Scope& scope) {
  Cells cells;
  if (selected.kind == Expression::Kind::kColumn) {
    const bool by_field = selected.type->is_multi_cell() && !selected.type->is_collection();
    for (const model::CellView& cell : scope.row->cells_of(*selected.column)) {
      if (by_field) cells.resize(load_big_endian<std::uint16_t>(cell.element.data()));
      cells.push_back(&cell);
    }
    if (by_field && !cells.empty()) cells.resize(std::max(cells.size(), selected.type->parts.size()));
    return cells;
  }
  cells = TRY(cells_behind(selected.parts[0], scope));
  if (cells.empty()) return cells;
  if (!selected.parts[0].type->is_multi_cell()) {
    const bool missing = selected.kind == Expression::Kind::kElement && !TRY(evaluate(selected, scope));
    return missing ? Cells() : cells;
  }
  if (selected.kind == Expression::Kind::kField) return Cells{cells[selected.index]};
  const ElementRange range = TRY(selected_range(selected, scope));
  std::erase_if(cells, [&](const model::CellView* cell) { return !range.contains(cell->element); });
  return cells;
}

Value property_of(const model::CellView* cell, Expression::Kind property, Seconds now) {
  if (cell == nullptr) return std::nullopt;
  if (property != Expression::Kind::kTtl) return types::encode_bigint(cell->timestamp);
  if (cell->expires_at == model::kNeverExpires) return std::nullopt;
  return types::encode_int(static_cast<std::int32_t>(cell->expires_at - now));
}

}  // namespace

bool ElementRange::contains(BytesView element) const {
  return (!first || types::compare(*type, *first, element) <= 0) &&
         (!last || types::compare(*type, element, *last) <= 0);
}

Result<ElementRange> selected_range(const Expression& selection, const Scope& scope) {
  const auto end = [&](const Expression& part) -> Result<Value> {
    if (part.type == nullptr || is_unset(part, scope)) return std::nullopt;
    Value value = TRY(evaluate(part, scope));
    if (!value) return invalid("Invalid null value for slice selection on {}", selection.parts[0].name);
    return value;
  };
  return ElementRange{selection.parts[0].type->parts[0].get(), TRY(end(selection.parts[1])),
                      TRY(end(selection.parts.back()))};
}

Result<Value> cell_property(const Expression& expression, const Scope& scope) {
  if (scope.row == nullptr) return std::nullopt;
  Cells cells = TRY(cells_behind(expression.parts[0], scope));
  if (cells.empty()) return std::nullopt;
  std::vector<model::CellView> of_source;
  if (scope.table->view) {
    of_source.reserve(cells.size());
    for (const model::CellView*& cell : cells) {
      if (cell != nullptr) cell = &of_source.emplace_back(with_source_times(*cell, *scope.table, *scope.row));
    }
  }
  if (expression.type->is_collection()) {
    types::CollectionBuilder list;
    for (const model::CellView* cell : cells) list.add(property_of(cell, expression.kind, scope.now));
    return std::move(list).finish();
  }
  const auto* newest = std::ranges::max(cells, {}, [](const model::CellView* cell) {
    return cell == nullptr ? std::numeric_limits<Timestamp>::min() : cell->timestamp;
  });
  return property_of(newest, expression.kind, scope.now);
}

}  // namespace sibila::query
