#include "model/soundness.h"

#include <algorithm>

#include "types/value.h"

namespace sibila::model {
namespace {

bool is_valid(const types::TypePtr& type, BytesView value) {
  return types::validate(*type, value).has_value();
}

}  // namespace

bool are_sound_values(std::span<const schema::Column> columns, std::span<const BytesView> values) {
  return std::ranges::equal(columns, values, is_valid, &schema::Column::type);
}

bool is_sound_cell(const schema::Column& column, BytesView element, BytesView value) {
  const types::Type& type = *column.type;
  if (!type.is_multi_cell()) return is_valid(column.type, value);
  if (!is_valid(element_type(type), element)) return false;
  if (type.is_collection()) return type.kind == types::TypeKind::kSet || is_valid(type.parts.back(), value);
  const std::size_t field = load_big_endian<std::uint16_t>(element.data());
  return field < type.parts.size() && is_valid(type.parts[field], value);
}

bool is_sound(const schema::Table& table, const RowView& row) {
  const auto is_sound_one = [&](const CellView& cell) {
    const schema::Column* column = table.find_column(cell.column);
    return is_sound_expiry(cell.expires_at) &&
           (column == nullptr || is_sound_cell(*column, cell.element, cell.value));
  };
  const auto are_sound = [&](std::span<const CellView> cells) {
    return std::ranges::is_sorted(cells, {}, &CellView::column) && std::ranges::all_of(cells, is_sound_one);
  };
  const std::size_t keys = table.partition_key_size + (row.static_only ? 0 : table.clustering_size);
  return row.token == ring::token_of(row.partition_key) &&
         are_sound_values(std::span(table.columns).first(keys), row.key_values) && are_sound(row.statics) &&
         are_sound(row.cells);
}

bool is_sound(const Predicate& predicate) {
  using enum Predicate::Kind;
  const types::TypePtr& type = predicate.column->type;
  const auto has_values_of = [&](std::span<const types::TypePtr> wanted) {
    return std::ranges::equal(wanted, predicate.values, is_valid);
  };
  const bool is_map = type->kind == types::TypeKind::kMap;
  switch (predicate.kind) {
    case kEq:
    case kLt:
    case kLte:
    case kGt:
    case kGte: return has_values_of({&type, 1});
    case kIn:
      return std::ranges::all_of(predicate.values, [&](BytesView one) { return is_valid(type, one); });
    case kContains: return type->is_collection() && has_values_of(std::span(type->parts).last(1));
    case kContainsKey: return is_map && has_values_of(std::span(type->parts).first(1));
    case kEntry: return is_map && has_values_of(type->parts);
  }
  return false;
}

}  // namespace sibila::model
