#include "design/sql/statement_reader.h"

#include "base/nearest.h"
#include "base/text.h"
#include "design/model/lists.h"
#include "design/sql/expression.h"
#include "design/sql/schema_reader.h"

namespace sibila::design {

Failure StatementReader::unhandled(Node where, const std::string& what, Names choices) {
  return unplanned(where, fmt::format("{} is not handled, so {}.", what, lack_), std::move(choices));
}

Failure StatementReader::unplanned(Node where, std::string reason, Names choices) {
  const Failure failure = refuse(where, std::move(reason), std::move(choices));
  stop_->kind = Finding::Kind::kUnhandled;
  return failure;
}

Failure StatementReader::refuse(Node where, std::string reason, Names choices) {
  return stop_with(
      {Finding::Kind::kRefusal, statement_.place_of(where), name_, std::move(reason), std::move(choices)});
}

Failure StatementReader::stop_with(Finding finding) {
  stop_ = std::move(finding);
  return invalid("{}", stop_->message);
}

Result<> StatementReader::read_name(const std::vector<Directive>& directives, Names& names) {
  for (const Directive& directive : directives) {
    if (!directive.is_for_query())
      return invalid_at(directive.place, "`-- {}:` belongs above a table", directive.word);
    if (directive.kind != Directive::Kind::kName) continue;
    if (!name_.empty()) return invalid_at(directive.place, "this query is already named {}", name_);
    name_ = directive.names[0];
    if (!add_once(names, name_)) return invalid_at(directive.place, "another query is named {}", name_);
  }
  return {};
}

Result<const SourceTable*> StatementReader::read_table(Node relation) {
  const std::string name = relation_name(relation);
  if (has(model_.other_relations, name))
    return unhandled(relation, "A query on a view or a partition",
                     {"Write the query on the tables behind it."});
  const SourceTable* table = find_source(model_.tables, name);
  if (!table && has(model_.unread_tables, name))
    return unhandled(relation, "A table or a view whose definition could not be parsed");
  if (!table) {
    return invalid_at(statement_.place_of(relation), "there is no table {}.{}", name,
                      suggestion(name, mapped(model_.tables, &SourceTable::name)));
  }
  if (table->is_incomplete) whole_->incomplete_table = table;
  if (table->key.empty() && table->is_incomplete)
    return unhandled(relation, "A table with no key in what could be parsed of it");
  if (table->key.empty()) {
    return refuse(relation,
                  fmt::format("Nothing tells two rows of {} apart, so one would overwrite the other.", name),
                  {fmt::format("Give {} a primary key; a uuid will do.", name)});
  }
  return table;
}

Term StatementReader::computed(const std::string& name, const std::string& type) {
  Names& taken = whole_->computed;
  return {.op = Op::kParameter, .type = type, .text = taken.emplace_back(unused_name(":" + name, taken))};
}

Term StatementReader::read_given(Node value, const std::string& type, const std::string& name_if_computed) {
  if (is_literal(value) && !is_moving_time(value, type)) {
    const std::optional<std::string> text = statement_.literal(without_casts(value).fields());
    if (!text) return {.type = type};
    if (type == "boolean") {
      const Names truths{"t", "tr", "tru", "true", "y", "ye", "yes", "on", "1"};
      return constant(has(truths, to_lower(trim(*text))) ? "true" : "false", type);
    }
    return constant(*text, type.ends_with("int") && !parse_integer<std::int64_t>(*text) ? "decimal" : type);
  }
  if (is_call(value, "lower", 1))
    return derive(Op::kLower, type, {read_given(value.fields()["args"].first(), type, name_if_computed)});
  std::optional<std::string> name = parameter_name(value);
  const Node cast = cast_of_given(value);
  // A date that stands for a timestamp is its midnight.
  if (!name || (type == "timestamp" && cast["typeName"]["names"].last_name() == "date")) {
    std::string& known = whole_->computed_names[value.offset().value_or(0)];
    if (known.empty()) known = computed(name_if_computed, type).text;
    name = known;
  }
  return {.op = Op::kParameter, .type = type, .text = *name};
}

Result<> StatementReader::check_finite(Node where, const Term& value) {
  const std::string word = to_lower(value.text);
  if (value.op != Op::kConstant || !has(Names{"timestamp", "date", "decimal"}, value.type) ||
      (!word.contains("infinity") && word != "nan"))
    return {};
  return unhandled(where, fmt::format("The value '{}', which CQL's {} lacks,", value.text, value.type),
                   {"Use null, or a value beyond all others."});
}

Result<> StatementReader::check_comparable(Node where, const SourceColumn& column, bool needs_order) {
  const SourceType& type = column.type;
  if (type.can_be_key && type.keeps_equality && (type.keeps_order || !needs_order)) return {};
  return unhandled(where, fmt::format("This use of {}, whose type {} CQL lacks or compares otherwise,",
                                      column.name, type.sql));
}

Result<bool> StatementReader::conclude(const Result<>& outcome) {
  if (outcome) return true;
  if (!stop_ && whole_->incomplete_table) {
    stop_ = {Finding::Kind::kUnhandled, statement_.place, name_,
             fmt::format("It may need what could not be parsed of {}, so {}. {}",
                         whole_->incomplete_table->name, lack_, outcome.error().message)};
  }
  if (!stop_) return Failure(outcome.error());
  model_.findings.push_back(*stop_);
  return false;
}

void StatementReader::note_computed() {
  if (whole_->computed.empty()) return;
  model_.findings.push_back(
      {Finding::Kind::kNote, statement_.place, name_,
       fmt::format("The application must work out {}, which the SQL computes.", listed(whole_->computed))});
}

}  // namespace sibila::design
