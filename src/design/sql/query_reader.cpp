#include "design/sql/query_reader.h"

#include "base/text.h"
#include "design/model/lists.h"
#include "design/sql/schema_reader.h"

namespace sibila::design {
namespace {

std::string default_name(const Query& query) {
  Terms keys = mapped(query.equalities, &Equality::attribute);
  if (keys.empty()) keys = query.groups;
  const Names columns = mapped(parts(keys, Op::kColumn), &Term::text);
  const std::string subject = query.rows.root->name + (query.is_grouped ? "_totals" : "");
  return columns.empty() ? "all_" + subject : subject + "_by_" + join(columns, "_");
}

}  // namespace

Failure QueryReader::unhandled(Node where, const std::string& what, Names choices) {
  return unplanned(where, what + " is not handled, so the query has no table.", std::move(choices));
}

Failure QueryReader::refuse(Node where, std::string reason, Names choices) {
  stop_ = {Finding::Kind::kRefusal, statement_.place_of(where), query_.name, std::move(reason),
           std::move(choices)};
  return invalid("{}", stop_->message);
}

Result<> QueryReader::read(const std::vector<Directive>& directives, Names& names) {
  query_ = {.place = statement_.place, .sql = statement_.text};
  for (const Directive& directive : directives) {
    if (!directive.is_for_query())
      return invalid_at(directive.place, "`-- {}:` belongs above a table", directive.word);
    if (directive.kind != Directive::Kind::kName) continue;
    if (!query_.name.empty())
      return invalid_at(directive.place, "this query is already named {}", query_.name);
    query_.name = directive.names[0];
    if (!add_once(names, query_.name))
      return invalid_at(directive.place, "another query is named {}", query_.name);
  }
  const Node node = statement_.node();
  const bool is_select = node.kind() == "SelectStmt";
  model_.has_selects |= is_select;
  if (Result<> outcome = is_select ? read_select(node.fields()) : check_write(node); !outcome) {
    if (!stop_) return outcome;
    model_.findings.push_back(*stop_);
    return {};
  }
  if (!is_select) return {};
  if (query_.name.empty()) query_.name = names.emplace_back(unused_name(default_name(query_), names));
  for (const Directive& directive : directives) TRY(apply(directive));
  if (!computed_.empty()) {
    model_.findings.push_back(
        {Finding::Kind::kNote, query_.place, query_.name,
         fmt::format("The application must work out {}, which the SQL computes.", listed(computed_))});
  }
  model_.queries.push_back(std::move(query_));
  return {};
}

Result<> QueryReader::apply(const Directive& directive) {
  if (directive.kind == Directive::Kind::kBucket) query_.bucket = directive.period;
  if (directive.kind == Directive::Kind::kBucket && !directive.names.empty()) {
    const SourceTable& root = *query_.rows.root;
    const std::string name = TRY(directive_column(directive, directive.names[0], root.column_names()));
    const Term column = root.term("", name);
    if (!column.is_time() || query_.rows.may_be_null(column))
      return invalid_at(directive.place,
                        "a bucket is of a date or a timestamp that is never null, which {} is not", name);
    query_.bucket_column = column;
  }
  if (directive.kind != Directive::Kind::kPartition) return {};
  const Names known = mapped(query_.equalities,
                             [&](const Equality& one) { return query_.rows.source_of(one.attribute).name; });
  for (const std::string& word : directive.names) {
    const std::string name = TRY(directive_column(directive, word, known));
    add_once(query_.location, query_.equalities[std::ranges::find(known, name) - known.begin()].attribute);
  }
  return {};
}

Result<> QueryReader::read_select(Node select) {
  TRY(check_clauses(select));
  Scope whole;
  for (const Node item : select["fromClause"].items()) {
    const Scope scope = TRY(read_from(item));
    whole.insert(whole.end(), scope.begin(), scope.end());
  }
  TRY(split_condition(select["whereClause"], whole, ""));
  TRY(settle_joins(select));
  for (const Conjunct& conjunct : conjuncts_) {
    scope_ = conjunct.scope;
    TRY(read_condition(conjunct.node));
  }
  scope_ = whole;
  if (all_of(query_.rows.conditions).is_false())
    return unhandled(select["whereClause"], "A condition that is never true");
  for (const Equality& equality : query_.equalities) query_.rows.require(equality.attribute);
  for (const Term& attribute : query_.range) query_.rows.require(attribute);
  TRY(read_outputs(select));
  TRY(read_groups(select));
  TRY(read_order(select));
  return read_limit(select["limitCount"]);
}

Result<> QueryReader::check_clauses(Node select) {
  if (select["larg"])
    return unhandled(select, "UNION, INTERSECT or EXCEPT", {"Give each SELECT as a query of its own."});
  for (const auto& [field, what] : {std::pair("withClause", "WITH"),
                                    {"havingClause", "HAVING"},
                                    {"windowClause", "WINDOW"},
                                    {"lockingClause", "FOR UPDATE or FOR SHARE"},
                                    {"intoClause", "INTO"}}) {
    if (select[field]) return unhandled(select[field], what);
  }
  if (!select["fromClause"] || !select["targetList"])
    return unhandled(select, "A SELECT of no table or no column");
  if (select["distinctClause"].first().fields()) return unhandled(select["distinctClause"], "DISTINCT ON");
  if (select["limitOption"].text() == "LIMIT_OPTION_WITH_TIES")
    return unhandled(select["limitCount"], "WITH TIES");
  if (select["limitOffset"]) {
    return refuse(select["limitOffset"],
                  "A key cannot jump to the nth row: OFFSET would read all that it skips.",
                  {"Drop OFFSET, and hand the driver's paging state back for the next page.",
                   "Go on from the last row seen: WHERE (created, id) < ($2, $3)."});
  }
  return {};
}

}  // namespace sibila::design
