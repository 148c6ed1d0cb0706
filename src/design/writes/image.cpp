#include "design/writes/image.h"

#include "design/model/lists.h"

namespace sibila::design {

Term Change::before(const std::string& column) const {
  return is(Operation::Kind::kInsert) ? Term() : subject.column(column);
}

Term Change::after(const std::string& column) const {
  const SourceTable& table = *operation.table;
  if (is(Operation::Kind::kDelete)) return {};
  if (is(Operation::Kind::kInsert) && column == table.expiry_column)
    return derive(Op::kExpiry, "timestamp", {}, table.keep_seconds);
  if (column == table.version_column) return version.value_or(constant("0", "bigint"));
  return has(operation.columns, column) ? table.term("new", column) : subject.column(column);
}

Terms Change::before(const Names& columns) const {
  return mapped(columns, [&](const std::string& column) { return before(column); });
}

Terms Change::after(const Names& columns) const {
  return mapped(columns, [&](const std::string& column) { return after(column); });
}

ValueOf Change::in_state(bool is_after) const {
  return [this, is_after](const Term& term) {
    return replace_columns(term,
                           [&](const std::string& name) { return is_after ? after(name) : before(name); });
  };
}

Term are_same(const Terms& a, const Terms& b) {
  Terms tests;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (a[i] != b[i] || a[i].op == Op::kNull) tests.push_back(compare(a[i], "=", b[i]));
  }
  return all_of(tests);
}

Term Image::operator()(const Term& term) const {
  return replace(term, [&](const Term& part) {
    return part.op == Op::kColumn ? std::optional(column(part.row, part.text)) : std::nullopt;
  });
}

Term Image::exists() const {
  const bool is_subject = anchor_.rows.at("") == &change_.subject;
  if (is_subject && change_.is(is_after_ ? Operation::Kind::kDelete : Operation::Kind::kInsert))
    return any_of({});
  return (*this)(all_of(rows_.conditions));
}

Term Image::column(const std::string& path, const std::string& name) const {
  if (!path.empty()) return joined_column(rows_.join_at(path), name);
  const Row& root = *anchor_.rows.at("");
  if (&root != &change_.subject) return root.column(name);
  return is_after_ ? change_.after(name) : change_.before(name);
}

Term Image::joined_column(const Join& join, const std::string& name) const {
  const Terms key = mapped(join.from, [&](const std::string& from) { return column(join.parent, from); });
  if (find_by(key, Op::kNull, &Term::op)) return {};
  const auto on_the_way = anchor_.rows.find(join.path);
  const bool is_at_hand = on_the_way != anchor_.rows.end() && on_the_way->second->columns(join.to) == key;
  const Row& row = is_at_hand ? *on_the_way->second : anchor_.scope->look_up(*join.table, join.to, key);
  const bool is_subject = &row == &change_.subject;
  Term stored = is_subject ? change_.before(name) : row.column(name);
  if (!is_after_ || join.table != change_.operation.table) return stored;

  // The changed row may be this one: it may have come to this key, or have left it.
  const bool is_update = change_.is(Operation::Kind::kUpdate);
  const bool changes_key = !is_update || has_any(change_.operation.columns, join.to);
  if (!changes_key && !has(change_.operation.columns, name)) return stored;
  const Term has_left = changes_key ? are_same(key, change_.before(join.to)) : any_of({});
  return choose(are_same(key, change_.after(join.to)), change_.after(name), choose(has_left, {}, stored));
}

}  // namespace sibila::design
