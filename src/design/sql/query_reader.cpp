#include "design/sql/query_reader.h"

#include "base/text.h"
#include "design/model/lists.h"
#include "design/sql/expression.h"
#include "design/tables/demand.h"

namespace sibila::design {
namespace {

std::string default_name(const Query& query) {
  Terms keys = mapped(query.equalities, &Equality::attribute);
  if (keys.empty()) keys = query.groups;
  const Names columns = mapped(parts(keys, Op::kColumn), &Term::text);
  const std::string subject = query.rows.root->name + (query.is_grouped ? "_totals" : "");
  return columns.empty() ? "all_" + subject : subject + "_by_" + join(columns, "_");
}

/// Each is a reading, and may be a table.
constexpr std::size_t kMostCases = 8;

bool is_connective(Node condition, std::string_view kind) {
  return condition["BoolExpr"]["boolop"].text() == kind;
}

std::vector<Node> conjunct_nodes(Node condition) {
  if (!is_connective(condition, "AND_EXPR")) return {condition};
  std::vector<Node> all;
  for (const Node operand : condition.fields()["args"].items())
    std::ranges::copy(conjunct_nodes(operand), std::back_inserter(all));
  return all;
}

}  // namespace

Result<> QueryReader::read(const std::vector<Directive>& directives, Names& names) {
  TRY(read_name(directives, names));
  model_.has_selects = true;
  names_partition_ = find_by(directives, Directive::Kind::kPartition, &Directive::kind) != nullptr;
  if (!TRY(conclude(read_statement(statement_.node().fields())))) return {};
  const std::string given_name = name_;
  for (Part& part : parts_) {
    Query& query = part.query;
    const Names by = mapped(parts(known_terms(query), Op::kColumn), &Term::text);
    if (given_name.empty() || parts_.size() > 1) {
      const std::string wanted =
          given_name.empty() ? default_name(query) : fmt::format("{}_by_{}", given_name, join(by, "_"));
      query.name = names.emplace_back(unused_name(wanted, names));
    } else {
      query.name = given_name;
    }
    for (const Directive& directive : directives) TRY(apply(directive, query));
  }
  if (name_.empty()) name_ = join(mapped(parts_, [](const Part& part) { return part.query.name; }), "_or_");
  note_computed();
  if (is_composite()) {
    add_composite();
    return {};
  }
  Query& query = model_.queries.emplace_back(std::move(parts_[0].query));
  query.outputs =
      mapped(answer_, [&](const NamedTerm& one) { return NamedTerm{one.name, *fetched_term(one.term)}; });
  return {};
}

Result<> QueryReader::apply(const Directive& directive, Query& query) {
  if (directive.kind == Directive::Kind::kBucket) query.bucket = directive.period;
  if (directive.kind == Directive::Kind::kBucket && !directive.names.empty()) {
    const SourceTable& root = *query.rows.root;
    const std::string name = TRY(directive_column(directive, directive.names[0], root.column_names()));
    const Term column = root.term("", name);
    if (!column.is_time() || query.rows.may_be_null(column))
      return invalid_at(directive.place,
                        "a bucket is of a date or a timestamp that is never null, which {} is not", name);
    query.bucket_column = column;
  }
  if (directive.kind != Directive::Kind::kPartition) return {};
  const Names known =
      mapped(query.equalities, [&](const Equality& one) { return query.rows.source_of(one.attribute).name; });
  for (const std::string& word : directive.names) {
    const std::string name = TRY(directive_column(directive, word, known));
    add_once(query.location, query.equalities[std::ranges::find(known, name) - known.begin()].attribute);
  }
  return {};
}

Result<> QueryReader::read_statement(Node select) {
  query_ = {.place = statement_.place, .sql = statement_.text};
  TRY(read_select(TRY(read_existence(select))));
  if (parts_.size() == 1) return {};
  // The parts' rows are merged by all of the order, even by what one part holds fixed.
  for (const SortItem& item : sort_items_) TRY(check_key(select, item.attribute, true));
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
  from_scope_ = whole;
  TRY(read_offset(select["limitOffset"]));
  return read_part(select, conjuncts_);
}

/// A condition that the key cannot serve is tested on the row, if the others lead to one row. Failing that,
/// each case of an OR is a part of its own.
Result<> QueryReader::read_part(Node select, const std::vector<Conjunct>& conjuncts) {
  const Query joined = query_;
  std::vector<std::size_t> unserved;
  std::optional<Finding> first_stop;
  for (std::size_t i = 0; i < conjuncts.size(); ++i) {
    const Query before = query_;
    scope_ = conjuncts[i].scope;
    const Result<> outcome = read_condition(conjuncts[i].node);
    if (outcome) continue;
    if (!stop_) return outcome;
    if (!first_stop) first_stop = stop_;
    stop_.reset();
    query_ = before;
    unserved.push_back(i);
  }
  const bool has_groups =
      select["groupClause"] || select["distinctClause"] || mentions_aggregate(select["targetList"]);
  Terms tests;
  if (!unserved.empty() && (has_groups || !identifies_row(query_.rows, known_terms(query_)))) {
    const auto split = std::ranges::find_if(unserved, [&](std::size_t i) {
      return is_connective(conjuncts[i].node, "OR_EXPR") && depends_on_asking(conjuncts[i].node);
    });
    query_ = joined;
    if (split != unserved.end()) return read_cases(select, conjuncts, *split);
    stop_ = first_stop;
    return invalid("{}", stop_->message);
  }
  for (const std::size_t i : unserved) {
    scope_ = conjuncts[i].scope;
    tests.push_back(TRY(ExpressionReader(*this, computed_operands(false)).read_condition(conjuncts[i].node)));
  }
  scope_ = from_scope_;
  if (all_of(query_.rows.conditions).is_false())
    return unhandled(select["whereClause"], "A condition that is never true");
  if (!has_groups) set_filters_aside();
  for (const Equality& equality : query_.equalities) query_.rows.require(equality.attribute);
  for (const Term& attribute : query_.range) query_.rows.require(attribute);
  answer_.clear();
  sort_items_.clear();
  TRY(read_outputs(select));
  TRY(read_groups(select));
  TRY(read_order(select));
  TRY(read_limit(select["limitCount"]));
  parts_.push_back({query_, tests});
  return {};
}

Result<> QueryReader::read_cases(Node select, std::vector<Conjunct> conjuncts, std::size_t split) {
  const Conjunct choice = conjuncts[split];
  conjuncts.erase(conjuncts.begin() + static_cast<std::ptrdiff_t>(split));
  const Query joined = query_;
  for (const Node option : choice.node.fields()["args"].items()) {
    // Each OR adds a part at least, so this also bounds the depth.
    if (++cases_ > 2 * kMostCases || parts_.size() == kMostCases) {
      return refuse(choice.node,
                    fmt::format("Its OR has over {} cases, each of which would be a reading.", kMostCases),
                    {"For several values of one column, write IN."});
    }
    std::vector<Conjunct> own = conjuncts;
    for (const Node node : conjunct_nodes(option)) own.push_back({node, choice.scope});
    query_ = joined;
    TRY(read_part(select, own));
    if (parts_.back().query.is_grouped) {
      return refuse(choice.node,
                    "Each case of an OR has counters of its own, and a row that meets two would count twice.",
                    {"Ask for the total of each case, with cases that exclude one another.",
                     "Ask for the rows themselves."});
    }
  }
  return {};
}

Result<> QueryReader::check_clauses(Node select) {
  if (select["larg"])
    return unhandled(select, "UNION, INTERSECT or EXCEPT", {"Give each SELECT as a query of its own."});
  for (const auto& [field, what] : {std::pair("withClause", "WITH"),
                                    {"havingClause", "HAVING"},
                                    {"windowClause", "WINDOW"},
                                    {"intoClause", "INTO"}}) {
    if (select[field]) return unhandled(select[field], what);
  }
  if (select["lockingClause"]) {
    return unplanned(
        select["lockingClause"],
        "FOR UPDATE and FOR SHARE lock rows until a transaction ends, and CQL has neither locks nor "
        "transactions.",
        {"Drop the lock, and name what was read in the write's WHERE: its plan then changes nothing if "
         "another write came first."});
  }
  if (!select["fromClause"] || (!select["targetList"] && !existence_))
    return unhandled(select, "A SELECT of no table or no column");
  if (select["distinctClause"].first().fields()) return unhandled(select["distinctClause"], "DISTINCT ON");
  if (select["limitOption"].text() == "LIMIT_OPTION_WITH_TIES")
    return unhandled(select["limitCount"], "WITH TIES");
  return {};
}

}  // namespace sibila::design
