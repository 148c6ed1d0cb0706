#include "design/sql/command_reader.h"

#include "base/nearest.h"
#include "design/model/lists.h"
#include "design/sql/expression.h"

namespace sibila::design {
namespace {

Names one_row_at_a_time(const SourceTable& table) {
  return {
      fmt::format("Add a SELECT that finds the rows' {}, and write each by that key. They then change one by "
                  "one, and not all at once.",
                  listed(table.key))};
}

/// The fields of a SELECT of the keys of the rows that an UPDATE or a DELETE changes.
Tree select_of_key(const SourceTable& table, const std::string& alias, Node write) {
  const auto word = [](const std::string& text) { return node_tree("String", {{"sval", text_tree(text)}}); };
  const auto output = [&](const std::string& column) {
    return node_tree("ResTarget",
                     {{"val", node_tree("ColumnRef", {{"fields", list_tree({word(alias), word(column)})}})}});
  };
  Trees from = mapped(write[write["fromClause"] ? "fromClause" : "usingClause"].items(), &Node::tree);
  from.insert(from.begin(), object_tree({{"RangeVar", write["relation"].tree()}}));
  Tree select =
      object_tree({{"targetList", list_tree(mapped(table.key, output))}, {"fromClause", list_tree(from)}});
  if (const Node where = write["whereClause"]) set_member(select, "whereClause", where.tree());
  return select;
}

/// The value that `condition` requires the column to equal, if that is what it says.
std::optional<Term> required_value(const Term& condition, const Term& column) {
  if (condition.op != Op::kCompare || condition.text != "=" || !has(condition.of, column))
    return std::nullopt;
  Term value = condition.of[condition.of[0] == column ? 1 : 0];
  // A subquery may give a wider kind of integer than the column that refers to it has.
  if (value.op == Op::kParameter) value = fitted(std::move(value), column.type);
  if (value.type != column.type || !parts({value}, Op::kColumn).empty()) return std::nullopt;
  return value;
}

}  // namespace

Result<bool> CommandReader::read(const std::vector<Directive>& directives, Names& names) {
  TRY(read_name(directives, names));
  if (!TRY(conclude(read_write(statement_.node())))) return false;
  if (name_.empty()) {
    const Operation operation{command_.kind, command_.table, command_.assigned_columns()};
    // A script may have thousands of one kind, which their lines tell apart at once.
    const std::string plain = table_name(operation.name(), {});
    name_ = names.emplace_back(
        has(names, plain) ? unused_name(fmt::format("{}_line_{}", plain, statement_.place.line), names)
                          : plain);
  }
  note_computed();
  return true;
}

void CommandReader::add_to_model(Names& names) {
  command_.name = name_;
  command_.place = statement_.place;
  command_.sql = statement_.text;
  command_.statement = statement_.number;
  command_.asks = subqueries_.add_to_model(names);
  if (rows_) {
    std::ranges::move(rows_->add_as_subquery(names), std::back_inserter(command_.asks));
    command_.rows = std::move(command_.asks.back().gathering);
    command_.asks.pop_back();
    for (std::size_t i = 0; i < command_.by_values.size(); ++i)
      command_.rows->outputs[i].name = command_.by_values[i].text;
    // A row may join to several others, and changes once.
    if (has_other_tables_) command_.rows->distinct = mapped(command_.rows->outputs, &NamedTerm::term);
  }
  model_.commands.push_back(std::move(command_));
}

Result<> CommandReader::read_write(Node write) {
  using enum Operation::Kind;
  const Node fields = write.fields();
  const Node relation = fields["relation"];
  command_.kind = write["InsertStmt"] ? kInsert : write["UpdateStmt"] ? kUpdate : kDelete;
  command_.table = TRY(read_table(relation));
  alias_ = (relation["alias"] ? relation["alias"]["aliasname"] : relation["relname"]).text();
  has_other_tables_ = fields["fromClause"] || fields["usingClause"];
  if (fields["withClause"] || (has_other_tables_ && !model_.has_views) ||
      fields["selectStmt"].fields()["fromClause"])
    return unplanned(write, "A write that draws on other rows has no plan.", one_row_at_a_time(table()));
  if (command_.kind == kInsert) {
    TRY(read_insert(fields));
  } else {
    has_row_ = true;
    if (command_.kind == kUpdate) TRY(read_assignments(fields["targetList"]));
    TRY(read_where(write));
    if (command_.kind == kDelete) TRY(check_delete(write));
  }
  has_row_ = true;
  has_excluded_ = false;
  return read_returning(fields["returningList"]);
}

Result<> CommandReader::read_insert(Node insert) {
  Names given;
  for (const Node target : insert["cols"].items()) {
    const std::string& name = TRY(read_target(target))->name;
    if (!add_once(given, name)) return invalid_at(statement_.place_of(target), "{} is given twice", name);
  }
  const std::vector<Node> values = TRY(read_row_of_values(insert));
  if (!insert["cols"]) {
    given = table().column_names();
    given.resize(std::min(given.size(), values.size()));
  }
  if (given.size() != values.size())
    return invalid_at(statement_.place, "the INSERT has not one value for each of its columns");
  for (const std::string& name : table().column_names()) {
    const auto found = std::ranges::find(given, name);
    const Node value = found == given.end() ? Node() : values[found - given.begin()];
    command_.inserted.push_back({name, TRY(read_stored(value, *table().find(name)))});
  }
  TRY(check_rules(insert, table(), Operation::Kind::kInsert, {}));
  return read_on_conflict(insert["onConflictClause"]);
}

Result<std::vector<Node>> CommandReader::read_row_of_values(Node insert) {
  if (insert["override"].text() == "OVERRIDING_USER_VALUE") return unhandled(insert, "OVERRIDING USER VALUE");
  const Node select = insert["selectStmt"].fields();
  if (!select) return std::vector<Node>();
  if (!select["valuesLists"] || select["limitCount"] || select["limitOffset"] || select["withClause"])
    return unhandled(select, "An INSERT of a SELECT", {"Write it with VALUES, and ON CONFLICT if need be."});
  if (select["valuesLists"].items().size() > 1) {
    return unplanned(select,
                     "It inserts several rows, all or none, and a plan can promise that of one row only.",
                     {"Give the INSERT of one row, and follow its plan for each."});
  }
  return members_of(select["valuesLists"].first());
}

Result<> CommandReader::read_on_conflict(Node clause) {
  if (!clause) return {};
  const Node target = clause["infer"];
  const Names columns =
      mapped(target["indexElems"].items(), [](Node one) { return one.fields()["name"].text(); });
  if (target["conname"]) return unhandled(clause, "ON CONFLICT ON CONSTRAINT", {"Name its columns instead."});
  if (target["whereClause"] || has(columns, ""))
    return unhandled(clause, "A conflict on an expression or with a WHERE");
  const bool updates = clause["action"].text() == "ONCONFLICT_UPDATE";
  if (target || updates) {
    const auto unique =
        std::ranges::find_if(table().uniques, [&](const Names& one) { return same_items(one, columns); });
    if (unique == table().uniques.end())
      return unhandled(clause, "An ON CONFLICT that names no key or unique set of " + table().name);
    if (has_all(*unique, table().key) && !same_items(*unique, table().key))
      return unhandled(clause, "A conflict on the primary key and more", {"Name the primary key alone."});
    command_.by = same_items(*unique, table().key) ? table().key : *unique;
  }
  command_.on_conflict = updates ? Command::OnConflict::kUpdate : Command::OnConflict::kDoNothing;
  if (!updates) return {};
  has_row_ = has_excluded_ = true;
  TRY(read_assignments(clause["targetList"]));
  if (clause["whereClause"]) command_.guard = TRY(expressions().read_condition(clause["whereClause"]));
  return {};
}

Result<> CommandReader::read_where(Node write) {
  if (has_other_tables_) return read_several_rows(write);
  const Result<> of_one_row = read_key_and_guard(write);
  if (of_one_row || !stop_ || !model_.has_views) return of_one_row;
  stop_.reset();
  return read_several_rows(write);
}

/// A query finds their keys. Each may have changed since, so its write tests again what it can of WHERE.
Result<> CommandReader::read_several_rows(Node write) {
  const Node where = write.fields()["whereClause"];
  rows_select_ = select_of_key(table(), alias_, write.fields());
  rows_ = std::make_unique<QueryReader>(*this, no_row_, 1);
  const Result<> found = rows_->read_rows(Node(rows_select_));
  if (!found && rows_->stop()) return stop_with(*rows_->stop());
  TRY(found);
  command_.by = table().key;
  command_.by_values = mapped(table().terms("", table().key), [](const Term& column) {
    return Term{.op = Op::kParameter, .type = column.type, .text = "each." + column.text};
  });
  Terms guards;
  for (const Node condition : conjunct_nodes(where)) {
    if (const Result<Term> guard = expressions().read_condition(condition)) guards.push_back(*guard);
    stop_.reset();
  }
  command_.guard = all_of(guards);
  return {};
}

Result<> CommandReader::read_key_and_guard(Node write) {
  const Node where = write.fields()["whereClause"];
  const Terms conditions = conjuncts(where ? TRY(expressions().read_condition(where)) : all_of({}));
  std::vector<Names> uniques{table().key};
  add_each_once(uniques, table().uniques);
  for (const Names& unique : uniques) {
    Terms values;
    Terms equations;
    for (const Term& column : table().terms("", unique)) {
      const auto equation = std::ranges::find_if(
          conditions, [&](const Term& one) { return required_value(one, column).has_value(); });
      if (equation == conditions.end()) break;
      equations.push_back(*equation);
      values.push_back(*required_value(*equation, column));
    }
    if (values.size() < unique.size()) continue;
    for (const Term& value : values) {
      if (subqueries_.gives_any({value})) TRY(subqueries_.check_key(where, value.type, value.type));
    }
    command_.by = unique;
    command_.by_values = values;
    // Any other unique value may pass to another row while the plan runs, so it stays a condition.
    command_.guard = all_of(unique == table().key ? without(conditions, equations) : conditions);
    return {};
  }
  return unplanned(
      write,
      fmt::format("A plan changes one row, which it finds by a key of {}, and this WHERE does not give it.",
                  table().name),
      one_row_at_a_time(table()));
}

Result<> CommandReader::read_assignments(Node targets) {
  for (const Node target : targets.items()) {
    const SourceColumn& column = *TRY(read_target(target));
    Node value = target.fields()["val"];
    if (const Node several = value["MultiAssignRef"]) {
      const std::vector<Node> row = members_of(several["source"]);
      if (!several["source"]["RowExpr"] || std::to_string(row.size()) != several["ncolumns"].text())
        return unhandled(value, "An assignment to several columns of what is not a row of as many values");
      value = row[std::stoul(several["colno"].text()) - 1];
    }
    if (find_by(command_.assignments, column.name, &NamedTerm::name))
      return invalid_at(statement_.place_of(target), "{} is given twice", column.name);
    command_.assignments.push_back({column.name, TRY(read_stored(value, column))});
  }
  // An upsert often sets what it has found the row by, which changes nothing.
  const auto changes_nothing = [&](const NamedTerm& assignment) {
    const NamedTerm* inserted = find_by(command_.inserted, assignment.name, &NamedTerm::name);
    return has(command_.by, assignment.name) && inserted && inserted->term == assignment.term;
  };
  std::erase_if(command_.assignments, changes_nothing);
  return check_assignments(targets);
}

Result<> CommandReader::read_returning(Node items) {
  for (const Node item : items.items()) {
    const Node value = item.fields()["val"];
    const Names words = value["ColumnRef"]["fields"].names();
    if ((!words.empty() && words.back().empty()) || is_call(value, "embed", 1)) {
      if (has_other_tables_) return unhandled(item, "A whole row in RETURNING, beside FROM or USING,");
      for (const std::string& name : table().column_names())
        command_.returning.push_back({name, table().term("", name)});
      continue;
    }
    const std::string name = item_name(item);
    command_.returning.push_back({name, TRY(expressions().read_value(value, "", name))});
  }
  return {};
}

Result<const SourceColumn*> CommandReader::read_target(Node target) {
  const std::string name = target.fields()["name"].text();
  const Names columns = table().column_names();
  if (!has(columns, name))
    return invalid_at(statement_.place_of(target), "{} has no column {}.{}", table().name, name,
                      suggestion(name, columns));
  if (target.fields()["indirection"]) return unhandled(target, "An assignment to a part of a column");
  return table().find(name);
}

Result<Term> CommandReader::read_stored(Node value, const SourceColumn& column) {
  const SourceType& type = column.type;
  Term stored = column.default_value;
  if (value && !value["SetToDefault"]) {
    stored = TRY(expressions().read_value(value, type.cql, column.name));
    if (stored.op != Op::kNull && !is_assignable(stored.type, type.cql))
      return unhandled(value, fmt::format("Storing a value of type {} in {}", stored.type, column.name));
  } else if (stored.op == Op::kParameter) {
    stored = computed(column.name, type.cql);
  }
  TRY(check_finite(value, stored));
  if (type.cql == "decimal" && type.scale && stored.op != Op::kNull)
    return derive(Op::kRound, type.cql, {stored}, *type.scale);
  stored.type = type.cql;
  return stored;
}

Result<Term> CommandReader::read_column(Node reference) {
  const Names words = reference["ColumnRef"]["fields"].names();
  if (words.empty() || words.back().empty()) {
    return unhandled(
        reference, "This function, cast or operator on a column",
        {"Read the row, work the value out in the application, and name the old value in WHERE."});
  }
  const std::string& name = words.back();
  const std::string row = words.size() > 1 ? words[words.size() - 2] : alias_;
  const Names columns = table().column_names();
  const bool is_excluded = has_excluded_ && row == "excluded";
  if (words.size() == 1 && has(Names{"xmin", "xmax", "ctid"}, name))
    return unhandled(reference, "A system column");
  if (row != alias_ && (row == "old" || row == "new")) return unhandled(reference, "A row called OLD or NEW");
  if (has_other_tables_ && (row != alias_ || !has(columns, name)))
    return unhandled(reference, "A value from another table of FROM or USING");
  if (!has_row_ || (row != alias_ && !is_excluded))
    return invalid_at(statement_.place_of(reference), "{}.{} cannot be named here", row, name);
  if (!has(columns, name))
    return invalid_at(statement_.place_of(reference), "there is no column {}.{}", name,
                      suggestion(name, columns));
  return is_excluded ? find_by(command_.inserted, name, &NamedTerm::name)->term : table().term("", name);
}

ExpressionReader CommandReader::expressions() {
  Operands operands =
      operands_of_row(*this, table(), [this](Node reference) { return read_column(reference); });
  operands.subqueries = &subqueries_;
  return {*this, std::move(operands)};
}

/// A write's subqueries are asked before its row is read.
OuterRow CommandReader::as_outer_row() {
  const auto has_column = [this](Node reference) {
    const Names words = reference["ColumnRef"]["fields"].names();
    if (words.size() == 1) return has(table().column_names(), words[0]);
    return has(Names{alias_, "excluded"}, words[words.size() - 2]);
  };
  const auto read_column = [this](Node reference) -> Result<Term> {
    return unhandled(reference, "A subquery that names the written row",
                     {"Give it the value as a parameter."});
  };
  return {has_column, read_column};
}

}  // namespace sibila::design
