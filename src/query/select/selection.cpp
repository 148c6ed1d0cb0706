#include "query/select/selection.h"

#include <algorithm>
#include <array>

#include <boost/container/small_vector.hpp>

#include "protocol/encode_response.h"
#include "query/select/batch_rows.h"
#include "types/json.h"

namespace sibila::query {

Result<Selection> Selection::bind(const cql::Select& statement, Binder& binder) {
  const schema::Table& table = *binder.table();
  Selection selection;
  std::vector<protocol::ColumnSpec> specs;
  const auto add = [&](Expression selector, const std::optional<std::string>& alias) {
    specs.push_back({table.keyspace, table.name, alias.value_or(selector.name), selector.type});
    selector.walk([&](const Expression& part) {
      if (part.kind == Expression::Kind::kAggregate) selection.aggregates_.push_back(part);
    });
    selection.selectors_.push_back(std::move(selector));
  };
  for (const cql::Selector& selector : statement.selectors)
    add(TRY(binder.selector(selector.term)), selector.alias);
  for (const schema::Column& column :
       std::span(table.columns).first(specs.empty() ? table.columns.size() : 0)) {
    if (table.hides(column)) continue;
    add({.kind = Expression::Kind::kColumn, .type = column.type, .name = column.name, .column = &column}, {});
  }
  std::ranges::sort(selection.aggregates_, {}, &Expression::index);
  if (statement.json) {
    for (const protocol::ColumnSpec& spec : specs)
      selection.json_keys_.push_back(types::name_to_json_key(spec.name));
    specs = {{table.keyspace, table.name, "[json]", types::native(types::TypeKind::kText)}};
  }
  const auto is_column = [](const Expression& selector) {
    return selector.kind == Expression::Kind::kColumn;
  };
  selection.takes_batches_ = !statement.json && std::ranges::all_of(selection.selectors_, is_column);
  selection.columns_ = protocol::make_columns(std::move(specs));
  return selection;
}

void Selection::find_places(const schema::Table& table, const model::Projection* projection) {
  if (!json_keys_.empty()) return;
  const auto has_place = [](const Expression& selector) {
    return selector.kind == Expression::Kind::kColumn &&
           selector.column->kind != schema::ColumnKind::kStatic && !selector.column->type->is_multi_cell();
  };
  if (selectors_.size() > kMostPlaces || !std::ranges::all_of(selectors_, has_place)) return;
  for (const Expression& selector : selectors_) {
    const schema::Column& column = *selector.column;
    const auto comes_before = [&](const schema::Column& other) {
      return other.kind == schema::ColumnKind::kRegular && other.id < column.id &&
             (projection == nullptr || projection->find(other.id) != nullptr);
    };
    const auto index =
        column.is_key() ? &column - table.columns.data() : std::ranges::count_if(table.columns, comes_before);
    places_.push_back({column.id, column.is_key(), static_cast<std::uint32_t>(index)});
  }
}

/// The row is measured and then written in one piece.
void Selection::append_from_places(Bytes& out, const model::RowView& row) const {
  std::array<const BytesView*, kMostPlaces> found;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  const std::span values(found.data(), places_.size());
  std::size_t size = values.size() * sizeof(std::int32_t);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Place& place = places_[i];
    if (place.is_key) {
      values[i] = &row.key_values[place.index];
    } else if (place.index < row.cells.size() && row.cells[place.index].column == place.cell) {
      values[i] = &row.cells[place.index].value;
    } else {
      values[i] = model::find_value(row.cells, place.cell);
    }
    size += values[i] != nullptr ? values[i]->size() : 0;
  }
  append_up_to(out, size, [&](char* data) {
    for (const BytesView* value : values)
      data = value != nullptr ? store_value(data, *value) : store_null(data);
    return data;
  });
}

std::vector<const schema::Column*> Selection::inputs() const {
  std::vector<const schema::Column*> columns;
  for (const Expression& selector : selectors_) {
    selector.walk([&](const Expression& part) {
      if (part.column != nullptr) columns.push_back(part.column);
    });
  }
  return columns;
}

Result<> Selection::append_row(Bytes& out, const Scope& scope) const {
  if (!places_.empty() && scope.row != nullptr && !scope.row->static_only) {
    append_from_places(out, *scope.row);
    return {};
  }
  if (!json_keys_.empty()) return append_json_row(out, scope);
  Bytes buffer;
  for (const Expression& selector : selectors_) {
    if (selector.kind == Expression::Kind::kColumn && scope.row != nullptr) {
      append_value(out, model::value_of(*scope.table, *selector.column, *scope.row, buffer));
    } else {
      append_value(out, TRY(evaluate(selector, scope)));
    }
  }
  return {};
}

std::size_t Selection::append_rows(Bytes& out, const model::RowBatch& batch,
                                   std::span<const model::RowBatch::Index> rows, std::size_t room) const {
  boost::container::small_vector<model::RowBatch::Values, 16> found;
  for (const Expression& selector : selectors_) found.push_back(batch.values_of(*selector.column));
  return append_batch_rows(out, {found.data(), found.size()}, rows, room);
}

Result<> Selection::append_json_row(Bytes& out, const Scope& scope) const {
  std::string json = "{";
  for (std::size_t i = 0; i < selectors_.size(); ++i) {
    if (i > 0) json += ", ";
    types::append_json_string(json, json_keys_[i]);
    json += ": ";
    types::append_json(json, *selectors_[i].type, TRY(evaluate(selectors_[i], scope)));
  }
  append_value(out, json + "}");
  return {};
}

}  // namespace sibila::query
