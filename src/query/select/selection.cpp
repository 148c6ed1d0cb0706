#include "query/select/selection.h"

#include "protocol/encode_response.h"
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
    add({.kind = Expression::Kind::kColumn, .type = column.type, .name = column.name, .column = &column}, {});
  }
  std::ranges::sort(selection.aggregates_, {}, &Expression::index);
  if (statement.json) {
    for (const protocol::ColumnSpec& spec : specs)
      selection.json_keys_.push_back(types::name_to_json_key(spec.name));
    specs = {{table.keyspace, table.name, "[json]", types::native(types::TypeKind::kText)}};
  }
  selection.columns_ = protocol::make_columns(std::move(specs));
  return selection;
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
