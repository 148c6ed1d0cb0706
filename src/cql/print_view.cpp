#include "cql/print_view.h"

#include <fmt/format.h>

#include "base/text.h"
#include "cql/identifier.h"
#include "cql/print.h"

namespace sibila::cql {
namespace {

/// How tightly an operator binds. Any other term is tightest.
int precedence_of(const Term& term) {
  const char sign = term.kind == Term::Kind::kCall ? operator_sign(term.text) : '\0';
  if (sign == '\0') return 4;
  if (term.parts.size() == 1) return 3;
  return sign == '+' || sign == '-' ? 1 : 2;
}

std::string write_call(const Term& call, std::vector<std::string> arguments) {
  if (call.text == "count_rows") return "count(*)";
  const char sign = operator_sign(call.text);
  if (sign == '\0' || arguments.empty() || arguments.size() > 2)
    return fmt::format("{}({})", call.text == "token" ? call.text : quote_if_needed(call.text),
                       join(arguments));
  // Brackets that were written are terms of their own. These are for an operator that was called by name.
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (precedence_of(call.parts[i]) < precedence_of(call) + static_cast<int>(i))
      arguments[i] = "(" + arguments[i] + ")";
  }
  if (arguments.size() == 2) return fmt::format("{} {} {}", arguments[0], sign, arguments[1]);
  // Two minus signs would open a comment.
  return (arguments[0].starts_with('-') ? "- " : "-") + arguments[0];
}

/// With no keyspace, so that it holds in a keyspace that is restored under another name.
TypeName spelled_alone(TypeName type) {
  if (type.kind == TypeName::Kind::kUser) type.name = {.name = quote_type_if_needed(type.name.name)};
  for (TypeName& part : type.parts) part = spelled_alone(std::move(part));
  return type;
}

std::string write_comparison(const ViewCondition& test) {
  const Comparison& comparison = test.comparison;
  std::vector<std::string> values;
  for (const Term& value : comparison.terms) values.push_back(write_selector(value));
  const std::string right = comparison.op == Operator::kIsNotNull ? "NULL"
                            : comparison.op == Operator::kIn      ? "(" + join(values) + ")"
                                                                  : join(values);
  return fmt::format("{} {} {}", write_selector(test.subject), to_cql(comparison.op), right);
}

std::string write_source(const ViewSource& source, std::string_view keyspace) {
  std::string text = keyspace.empty() ? "" : quote_if_needed(keyspace) + ".";
  text += quote_if_needed(source.table.name);
  if (source.alias) text += " AS " + quote_if_needed(*source.alias);
  if (source.on.empty()) return "FROM " + text;
  std::vector<std::string> equalities;
  for (const auto& [left, right] : source.on)
    equalities.push_back(write_selector(left) + " = " + write_selector(right));
  return fmt::format("{}JOIN {} ON {}", source.is_left_join ? "LEFT " : "", text, join(equalities, " AND "));
}

}  // namespace

std::string write_selector(const Term& term) {
  std::vector<std::string> parts;
  for (const Term& part : term.parts) parts.push_back(write_selector(part));
  Term spelled{.kind = term.kind, .text = term.text};
  switch (term.kind) {
    case Term::Kind::kString: return quote(term.text, '\'');
    case Term::Kind::kCall: return write_call(term, std::move(parts));
    case Term::Kind::kColumn:
    case Term::Kind::kField: spelled.text = quote_if_needed(term.text); break;
    default:
      for (const std::string& field : term.fields) spelled.fields.push_back(quote_if_needed(field));
      for (const TypeName& type : term.type) spelled.type.push_back(spelled_alone(type));
  }
  return spell_selector(spelled, parts, "");
}

std::string to_cql(const ViewCondition& condition) {
  using Kind = ViewCondition::Kind;
  if (condition.kind == Kind::kComparison) return write_comparison(condition);
  if (condition.kind == Kind::kIsNull) return write_selector(condition.subject) + " IS NULL";
  std::vector<std::string> parts;
  for (const ViewCondition& part : condition.parts)
    parts.push_back(part.kind > condition.kind ? "(" + to_cql(part) + ")" : to_cql(part));
  if (condition.kind == Kind::kNot) return "NOT " + parts.front();
  return join(parts, condition.kind == Kind::kAnd ? " AND " : " OR ");
}

std::string to_cql(const ViewQuery& query, std::string_view keyspace) {
  std::vector<std::string> selectors;
  for (const auto& [term, alias] : query.selectors)
    selectors.push_back(write_selector(term) + (alias ? " AS " + quote_if_needed(*alias) : ""));
  std::vector<std::string> clauses{"SELECT " + (selectors.empty() ? "*" : join(selectors))};
  for (const ViewSource& source : query.sources) clauses.push_back(write_source(source, keyspace));
  if (query.where) clauses.push_back("WHERE " + to_cql(*query.where));
  std::vector<std::string> groups;
  for (const Term& term : query.group_by) groups.push_back(write_selector(term));
  if (!groups.empty()) clauses.push_back("GROUP BY " + join(groups));
  return join(clauses, "\n    ");
}

}  // namespace sibila::cql
