#include "design/model/source.h"

#include <fmt/core.h>

#include "design/model/lists.h"

namespace sibila::design {
namespace {

/// The columns that no row which meets the conditions has null.
Terms required_columns(const Terms& conditions) {
  Terms required;
  for (const Term& condition : conditions) {
    const bool is_not_null = condition.op == Op::kNot && condition.of[0].op == Op::kIsNull;
    if (is_not_null || condition.op == Op::kCompare) add_each_once(required, parts({condition}, Op::kColumn));
  }
  return required;
}

}  // namespace

std::string Place::describe() const {
  return is_in_answers() ? file : fmt::format("{}:{}", file, line);
}

const SourceColumn* SourceTable::find(std::string_view column) const {
  return find_by(columns, column, &SourceColumn::name);
}

Names SourceTable::column_names() const {
  return without(mapped(columns, &SourceColumn::name), {expiry_column, version_column});
}

bool SourceTable::may_update(const std::string& column) const {
  return !has(key, column) && (!updated_columns || has(*updated_columns, column));
}

Term SourceTable::term(const std::string& row, const std::string& column) const {
  return column_term(row, column, find(column)->type.cql);
}

Terms SourceTable::terms(const std::string& row, const Names& names) const {
  return mapped(names, [&](const std::string& column) { return term(row, column); });
}

const Join& RowSet::join_at(const std::string& path) const {
  return *find_by(joins, path, &Join::path);
}

const SourceTable& RowSet::table_at(const std::string& path) const {
  return path.empty() ? *root : *join_at(path).table;
}

const SourceColumn& RowSet::source_of(const Term& term) const {
  const Term column = parts({term}, Op::kColumn).front();
  return *table_at(column.row).find(column.text);
}

Terms RowSet::from_terms(const Join& join) const {
  return table_at(join.parent).terms(join.parent, join.from);
}

bool RowSet::may_be_null(const Term& term) const {
  const Terms required = required_columns(conditions);
  return std::ranges::any_of(parts({term}, Op::kColumn), [&](const Term& column) {
    if (has(required, column)) return false;
    if (source_of(column).is_nullable) return true;
    if (column.row.empty() || find_by(required, column.row, &Term::row)) return false;
    const Join& join = join_at(column.row);
    return !join.is_certain || may_be_null(derive(Op::kList, "", from_terms(join)));
  });
}

void RowSet::require(const Term& term) {
  for (const Term& column : parts({term}, Op::kColumn)) {
    if (may_be_null(column)) conditions.push_back(not_null(column));
  }
}

void RowSet::keep_joins_for(const Terms& terms) {
  Names paths = mapped(parts({derive(Op::kList, "", terms), all_of(conditions)}, Op::kColumn), &Term::row);
  for (std::size_t i = joins.size(); i-- > 0;) {
    if (has(paths, joins[i].path)) paths.push_back(joins[i].parent);
  }
  std::erase_if(joins, [&](const Join& join) { return !has(paths, join.path); });
}

std::string RowSet::describe(const Term& term) const {
  return design::describe(replace(term, [&](const Term& part) -> std::optional<Term> {
    if (part.op != Op::kColumn || part.row.empty()) return std::nullopt;
    return column_term(table_at(part.row).name, part.text, part.type);
  }));
}

std::string RowSet::describe(const Terms& terms) const {
  return listed(mapped(terms, [&](const Term& term) { return describe(term); }));
}

}  // namespace sibila::design
