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

bool is_choice(Node condition) {
  return is_connective(condition, "OR_EXPR") && depends_on_asking(condition);
}

/// A least or a greatest value is none: it is the first row of an order.
bool mentions_total(Node node) {
  if (is_call(node, "min", 1) || is_call(node, "max", 1) || node["SubLink"]) return false;
  return is_aggregate(node) || std::ranges::any_of(node.items(), mentions_total);
}

std::size_t count_aggregates(Node node) {
  if (node["SubLink"]) return 0;
  if (is_aggregate(node)) return 1;
  std::size_t count = 0;
  for (const Node item : node.items()) count += count_aggregates(item);
  return count;
}

}  // namespace

Result<bool> QueryReader::read(const std::vector<Directive>& directives, Names& names) {
  TRY(read_name(directives, names));
  model_.has_selects = true;
  names_partition_ = find_by(directives, Directive::Kind::kPartition, &Directive::kind) != nullptr;
  if (!TRY(conclude(read_statement(statement_.node().fields())))) return false;
  for (Part& part : parts_) {
    for (const Directive& directive : directives) TRY(apply(directive, part.query));
  }
  return true;
}

void QueryReader::add_to_model(Names& names) {
  name_parts(name_, names);
  note_computed();
  report_lock();
  if (is_composite()) {
    model_.composites.push_back(
        {statement_.number, {name_, statement_.place, statement_.text, add_parts(names)}});
    return;
  }
  Query& query = model_.queries.emplace_back(std::move(parts_[0].query));
  query.outputs =
      mapped(answer_, [&](const NamedTerm& one) { return NamedTerm{one.name, *fetched_term(one.term)}; });
}

std::vector<Step> QueryReader::add_as_subquery(Names& names) {
  name_parts("", names);
  report_lock();
  return add_parts(names);
}

void QueryReader::name_parts(const std::string& given_name, Names& names) {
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
  }
  if (name_.empty()) name_ = join(mapped(parts_, [](const Part& part) { return part.query.name; }), "_or_");
}

void QueryReader::report_lock() {
  if (!has_lock_) return;
  model_.findings.push_back(
      {Finding::Kind::kUnhandled,
       statement_.place,
       name_,
       "It is designed without its lock. FOR UPDATE and FOR SHARE hold rows until a transaction "
       "ends, and CQL has neither locks nor transactions.",
       {"Drop the lock, and name what was read in the write's WHERE: its plan then changes nothing if "
        "another write came first."}});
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
  query_ = {.place = statement_.place,
            .sql = statement_.text,
            .statement = statement_.number,
            .is_subquery = outer_ != nullptr,
            .wants_view = model_.has_views};
  TRY(read_select(outer_ ? select : TRY(read_existence(select))));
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

/// Gives a function that undoes the reading of the condition. Its subqueries stay read, with their
/// parameters.
std::function<void()> QueryReader::undoer(Node condition) {
  return [this, condition, query = query_, whole = *whole_] {
    query_ = query;
    if (!mentions_subquery(condition)) *whole_ = whole;
  };
}

/// Whether the key serves it. If not, the query is as it was, and the stop says why.
Result<bool> QueryReader::try_condition(const Conjunct& conjunct) {
  const auto undo = undoer(conjunct.node);
  scope_ = conjunct.scope;
  const Result<> outcome = read_condition(conjunct.node);
  if (!outcome && !stop_) return Failure(outcome.error());
  if (!outcome) undo();
  return outcome.has_value();
}

Result<bool> QueryReader::has_key_for_each_case(const Conjunct& choice) {
  const auto undo = undoer(choice.node);
  bool is_served = true;
  for (const Node option : choice.node.fields()["args"].items()) {
    for (const Node node : conjunct_nodes(option)) {
      const Conjunct own{node, choice.scope};
      is_served = is_served && TRY(is_choice(node) ? has_key_for_each_case(own) : try_condition(own));
    }
    undo();
  }
  stop_.reset();
  return is_served;
}

/// The OR, if any, whose cases are to be read apart. One that has a case with no key, as in
/// `$2 IS NULL OR kind = $2`, is better tested on the rows, if it may be.
Result<std::optional<std::size_t>> QueryReader::choose_split(const std::vector<Conjunct>& conjuncts,
                                                             const std::vector<std::size_t>& unserved,
                                                             bool may_test) {
  std::optional<std::size_t> last_resort;
  for (const std::size_t i : unserved) {
    if (!is_choice(conjuncts[i].node)) continue;
    if (TRY(has_key_for_each_case(conjuncts[i]))) return i;
    if (!may_test && !last_resort) last_resort = i;
  }
  return last_resort;
}

/// A condition that the key cannot serve is tested on the rows, if the others lead to a partition. Where they
/// lead to more than one row, each case of an OR is rather a part of its own.
Result<> QueryReader::read_part(Node select, const std::vector<Conjunct>& conjuncts) {
  const Query joined = query_;
  std::vector<std::size_t> unserved;
  std::optional<Finding> first_stop;
  for (std::size_t i = 0; i < conjuncts.size(); ++i) {
    if (TRY(try_condition(conjuncts[i]))) continue;
    if (!first_stop) first_stop = stop_;
    stop_.reset();
    unserved.push_back(i);
  }
  // A view keeps min and max as totals. One alone is still the first row of an order, which allows a range.
  are_extremes_totals_ =
      model_.has_views && (select["groupClause"] || count_aggregates(select["targetList"]) > 1);
  const bool has_groups = select["groupClause"] || select["distinctClause"] || are_extremes_totals_ ||
                          mentions_total(select["targetList"]);
  Terms tests;
  if (first_stop && (has_groups || !identifies_row(query_.rows, known_terms(query_)))) {
    const bool may_test = !has_groups && !query_.equalities.empty();
    if (const std::optional<std::size_t> split = TRY(choose_split(conjuncts, unserved, may_test))) {
      query_ = joined;
      return read_cases(select, conjuncts, *split);
    }
    if (!may_test) return stop_with(*first_stop);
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
  for (const Node lock : select["lockingClause"].items()) {
    if (lock.fields()["waitPolicy"].text() == "LockWaitSkip")
      return unhandled(select, "SKIP LOCKED",
                       {"Read some rows, and claim one by an UPDATE that names its state."});
    has_lock_ = true;
  }
  if (!select["fromClause"] || (!select["targetList"] && !existence_))
    return unhandled(select, "A SELECT of no table or no column");
  if (select["distinctClause"].first().fields()) return unhandled(select["distinctClause"], "DISTINCT ON");
  if (select["limitOption"].text() == "LIMIT_OPTION_WITH_TIES")
    return unhandled(select["limitCount"], "WITH TIES");
  return {};
}

}  // namespace sibila::design
