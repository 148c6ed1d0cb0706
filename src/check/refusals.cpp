#include <algorithm>
#include <array>
#include <cstring>

#include "base/text.h"
#include "check/foreign.h"
#include "check/rules.h"
#include "cql/lexer.h"
#include "query/functions/own.h"

namespace sibila::check {
namespace {

/// What a refusal says does not exist, without its keyspace.
struct Missing {
  std::string_view kind;
  std::string name;
};

std::optional<Missing> find_missing(std::string_view message) {
  for (const auto& [kind, opening] : {std::pair{"table", "table "},
                                      {"type", "Unknown type "},
                                      {"function", "Unknown function '"},
                                      {"function", "Unknown function "}}) {
    if (!message.starts_with(opening)) continue;
    message.remove_prefix(std::strlen(opening));
    for (const std::string_view ending : {" does not exist", " called", "'"}) {
      if (message.ends_with(ending)) message.remove_suffix(ending.size());
    }
    return Missing{kind, std::string(message.substr(message.find('.') + 1))};
  }
  return std::nullopt;
}

/// Nobody calls a user type so: it is a habit from SQL or from a programming language.
bool is_borrowed_type(std::string_view name) {
  constexpr std::array kNames{"bool",   "char",    "datetime", "integer", "jsonb",  "long",
                              "number", "numeric", "real",     "serial",  "string", "timestamptz"};
  return std::ranges::count(kNames, name) > 0;
}

}  // namespace

void report_template(const Judging& judging) {
  judging.report(Severity::kNote, Rule::kUnchecked,
                 "Statements with placeholders for a program to fill in are not checked",
                 "Check the file after they are filled in, or write ? for a value.");
}

void report_unparsed(const Error& error, std::string_view statement, const Judging& judging) {
  if (is_template(statement)) return report_template(judging);
  if (!error.message.starts_with("line ")) return report_refusal(error, {}, judging);
  // "line 2:7 what is wrong", where lines count from the statement's first.
  const std::string_view rest = std::string_view(error.message).substr(std::strlen("line "));
  Place place = judging.place;
  place.line += parse_integer<std::size_t>(rest.substr(0, rest.find(':'))).value_or(1) - 1;
  judging.findings.add(place, Severity::kError, Rule::kSyntax, std::string(rest.substr(rest.find(' ') + 1)),
                       "Correct the statement at the caret. Each one ends with a semicolon.");
}

void report_own_cql(std::string message, const Judging& judging) {
  judging.report(Severity::kWarning, Rule::kSibilaOnly, std::move(message),
                 "None is needed on Sibila. To run on Cassandra too, keep to its forms.");
}

void judge_own_functions(std::string_view statement, const Judging& judging) {
  cql::Lexer lexer(statement);
  for (cql::Token before, token = lexer.next(); token.kind != cql::Token::Kind::kEnd;
       before = std::exchange(token, lexer.next())) {
    const std::string name = to_lower(before.text);
    if (token.is("(") && query::functions::is_own_function(name) && !judging.catalog.has_function(name))
      return report_own_cql("Apache Cassandra has no function " + name, judging);
  }
}

void report_refusal(const Error& error, const cql::QualifiedName& subject, const Judging& judging) {
  const std::string& message = error.message;
  if (message.starts_with("Sibila does not support")) {
    return judging.report(Severity::kError, Rule::kCassandraOnly, message,
                          "Do without it. If this is only for Cassandra, add --ignore cassandra-only.");
  }
  const std::optional<Missing> missing = find_missing(message);
  if (!missing) {
    return judging.report(Severity::kError, error.code == ErrorCode::kSyntax ? Rule::kSyntax : Rule::kRefused,
                          "Cassandra refuses this: " + message,
                          "Correct the statement, or the schema that it is for.");
  }
  const Catalog& catalog = judging.catalog;
  const cql::QualifiedName name{subject.keyspace, missing->name};
  if (missing->kind == "function" ? catalog.has_function(name.name) : catalog.is_opaque(name)) return;
  const bool is_sure =
      catalog.is_surely_absent(name) || (missing->kind == "type" && is_borrowed_type(name.name));
  judging.report(is_sure ? Severity::kError : Severity::kNote, Rule::kUndefined,
                 is_sure ? fmt::format("There is no {} {} at this point", missing->kind, name.name)
                         : fmt::format("The {} {} is not defined in these files, so its uses are not checked",
                                       missing->kind, name.name),
                 is_sure ? "Correct the name, or create it first."
                         : "Correct the name, or add the file that creates it.");
}

}  // namespace sibila::check
