#include <array>
#include <cmath>

#include "design/model/lists.h"
#include "design/output/output.h"
#include "design/output/prose.h"
#include "types/json_tree.h"

namespace sibila::design {
namespace {

using types::JsonTree;

/// Converts from what JSON can hold, so that a document can be written as it reads.
class Json {
 public:
  using Members = std::initializer_list<std::pair<std::string_view, Json>>;

  Json() : tree_{.text = "null"} {}
  Json(std::string_view text) : tree_{JsonTree::Kind::kString, std::string(text)} {}
  Json(const std::string& text) : Json(std::string_view(text)) {}
  Json(const char* text) : Json(std::string_view(text)) {}
  Json(bool truth) : tree_{JsonTree::Kind::kBoolean, truth ? "true" : "false"} {}
  template <std::integral Number>
  Json(Number number) : tree_{JsonTree::Kind::kInteger, std::to_string(number)} {}
  template <typename Item>
  Json(const std::vector<Item>& items) : tree_{JsonTree::Kind::kArray} {
    for (const Item& item : items) tree_.children.push_back(Json(item).tree_);
  }

  static Json whole(double number) {
    Json json(0);
    json.tree_.text = fmt::format("{:.0f}", std::ceil(number - 1e-6));
    return json;
  }

  static Json object(Members members) {
    Json json;
    json.tree_ = {JsonTree::Kind::kObject};
    for (const auto& [key, value] : members) json.add(key, value);
    return json;
  }

  void add(std::string_view key, const Json& value) { tree_.children.emplace_back(value.tree_).key = key; }
  std::string text() const { return types::to_json(tree_); }

 private:
  JsonTree tree_;
};

// In the order of their enumerations.
constexpr auto kOpNames = std::to_array(
    {"null",        "constant", "column",        "parameter", "list",     "period",      "lower",   "shard",
     "scale",       "expiry",   "seconds_until", "total",     "if",       "is_null",     "compare", "not",
     "and",         "or",       "add",           "subtract",  "multiply", "concatenate", "length",  "round",
     "next_version"});
static_assert(kOpNames.size() == static_cast<std::size_t>(Op::kNextVersion) + 1);
constexpr auto kRoleNames =
    std::to_array({"partition", "clustering", "static", "regular", "counter", "total"});
constexpr auto kStepNames =
    std::to_array({"read", "for_each", "batch", "counter_batch", "run", "let", "if", "conditional", "restart",
                   "fail", "done", "gather", "ask", "each"});
static_assert(kStepNames.size() == static_cast<std::size_t>(Step::Kind::kEach) + 1);
constexpr auto kOperationNames = std::to_array({"insert", "update", "delete"});

template <typename List, typename Enumeration>
Json name_in(const List& names, Enumeration value) {
  return names.at(static_cast<std::size_t>(value));
}

Json period_json(const Period& period) {
  return Json::object({{"length", period.length}, {"unit", period.unit_name()}, {"zone", period.zone}});
}

Json term_json(const Term& term) {
  Json json = Json::object({{"op", name_in(kOpNames, term.op)}});
  if (!term.type.empty()) json.add("type", term.type);
  if (term.op == Op::kColumn) json.add("row", term.row);
  if (term.op == Op::kColumn || term.op == Op::kParameter) json.add("name", term.text);
  if (term.op == Op::kConstant || term.op == Op::kCompare) json.add("text", term.text);
  if (term.op == Op::kPeriod) json.add("period", period_json(term.period));
  if (term.op == Op::kShard || term.op == Op::kScale || term.op == Op::kExpiry || term.op == Op::kRound)
    json.add("number", term.number);
  if (!term.of.empty() || term.op == Op::kAnd || term.op == Op::kOr)
    json.add("of", mapped(term.of, term_json));
  return json;
}

Json condition_json(const Term& condition) {
  return condition.is_true() ? Json() : term_json(condition);
}

Json named_json(const NamedTerm& named) {
  return Json::object({{"name", named.name}, {"value", term_json(named.term)}});
}

Json statement_json(const Statement& statement) {
  return Json::object({{"cql", statement.cql}, {"values", mapped(statement.values, term_json)}});
}

Json walk_json(const Walk& walk, bool is_in_order) {
  Json json = Json::object(
      {{"period", period_json(walk.period)}, {"descending", walk.is_descending}, {"in_order", is_in_order}});
  if (walk.directory) {
    json.add("directory", statement_json(*walk.directory));
  } else {
    json.add("first", term_json(walk.first));
    json.add("last", term_json(walk.last));
  }
  return json;
}

Json sort_json(const Sort& sort) {
  return Json::object({{"value", term_json(sort.term)}, {"descending", sort.is_descending}});
}

Json optional_json(const std::optional<Term>& term) {
  return term ? term_json(*term) : Json();
}

Json reading_json(const Reading& reading) {
  return Json::object(
      {{"table", reading.table},
       {"lists", mapped(reading.lists, named_json)},
       {"buckets", reading.walk ? walk_json(*reading.walk, reading.is_walk_in_order) : Json()},
       {"shards", reading.shards},
       {"select", statement_json(reading.select)},
       {"keep", condition_json(reading.keep)},
       {"zeros_if_no_row", reading.is_one_total},
       {"merge", mapped(reading.merge, sort_json)},
       {"limit", optional_json(reading.limit)},
       {"outputs", mapped(reading.outputs, named_json)}});
}

Json write_json(const Write& write) {
  Json json = statement_json(write.statement);
  json.add("table", write.table);
  json.add("when", condition_json(write.when));
  return json;
}

Json cost_json(const std::vector<Step>& steps) {
  const Cost cost = cost_of(steps);
  return Json::object({{"reads", cost.reads}, {"writes", cost.writes}, {"text", describe_cost(steps)}});
}

Json step_json(const Step& step);

void add_gathering(Json& json, const Gathering& gathering) {
  const auto source_json = [](const Gathering::Source& source) {
    return Json::object({{"name", source.name},
                         {"reading", reading_json(source.reading)},
                         {"asks", mapped(source.asks, step_json)},
                         {"keep", condition_json(source.keep)}});
  };
  json.add("sources", mapped(gathering.sources, source_json));
  json.add("distinct", mapped(gathering.distinct, term_json));
  if (!gathering.add_up.empty()) json.add("add_up", mapped(gathering.add_up, named_json));
  json.add("merge", mapped(gathering.merge, sort_json));
  json.add("offset", optional_json(gathering.offset));
  json.add("limit", optional_json(gathering.limit));
  json.add("nulls_if_no_row", gathering.has_nulls_if_no_row);
  json.add("asks", mapped(gathering.asks, step_json));
  json.add("outputs", mapped(gathering.outputs, named_json));
}

Json step_json(const Step& step) {
  using enum Step::Kind;
  Json json = Json::object({{"step", name_in(kStepNames, step.kind)}});
  if (!step.row.empty()) json.add("row", step.row);
  if (step.kind == kRead || step.kind == kForEach) json.add("reading", reading_json(step.reading));
  switch (step.kind) {
    case kRead:
      json.add("required", step.is_required);
      if (step.is_serial) json.add("serial", true);
      return json;
    case kForEach:
      json.add("cost_of_each", cost_json(step.steps));
      json.add("steps", mapped(step.steps, step_json));
      return json;
    case kBatch:
    case kCounterBatch: json.add("statements", mapped(step.writes, write_json)); return json;
    case kLet: json.add("values", mapped(step.values, named_json)); return json;
    case kGather: add_gathering(json, *step.gathering); return json;
    case kEach:
      add_gathering(json, *step.gathering);
      json.add("steps", mapped(step.steps, step_json));
      return json;
    case kAsk:
      json.add("parameter", step.parameter);
      json.add("list", step.is_list);
      json.add("arguments", mapped(step.values, named_json));
      json.add("steps", mapped(step.steps, step_json));
      return json;
    case kRun:
      json.add("operation", step.operation);
      json.add("key", mapped(step.values, named_json));
      break;
    case kIf: json.add("steps", mapped(step.steps, step_json)); break;
    case kConditional:
      json.add("table", step.writes[0].table);
      json.add("statement", statement_json(step.writes[0].statement));
      json.add("otherwise", mapped(step.steps, step_json));
      break;
    case kRestart: break;
    case kFail:
      json.add("sqlstate", step.sqlstate);
      json.add("message", step.message);
      break;
    case kDone:
      json.add("changed", step.has_changed_row ? 1 : 0);
      json.add("outputs", mapped(step.values, named_json));
      break;
  }
  json.add("when", condition_json(step.when));
  return json;
}

Json procedure_json(const Procedure& procedure) {
  return Json::object({{"name", procedure.name},
                       {"file", procedure.place.file},
                       {"line", procedure.place.line},
                       {"sql", procedure.sql},
                       {"steps", mapped(procedure.steps, step_json)}});
}

Json operation_json(const Operation& operation) {
  return Json::object({{"name", operation.name()},
                       {"kind", name_in(kOperationNames, operation.kind)},
                       {"table", operation.table->name},
                       {"key", operation.table->key},
                       {"columns", operation.columns},
                       {"cost", cost_json(operation.steps)},
                       {"steps", mapped(operation.steps, step_json)}});
}

Json table_json(const Design& design, const Table& table) {
  const auto column_json = [&](const Column& column) {
    return Json::object({{"name", column.name},
                         {"type", column.type()},
                         {"role", name_in(kRoleNames, column.role)},
                         {"descending", column.is_descending},
                         {"derived", column.term.op != Op::kColumn},
                         {"holds", table.rows.describe(column.term)}});
  };
  const std::string purpose = purpose_of(design, table);
  Json json =
      Json::object({{"name", table.name},
                    {"source", table.rows.root->name},
                    {"support", purpose.empty() ? Json() : Json(purpose)},
                    {"cql", create_table(table)},
                    {"columns", mapped(table.columns, column_json)},
                    {"ttl", table.ttl},
                    {"bucket", table.bucket ? period_json(table.bucket->period) : Json()},
                    {"shards", table.shard ? table.shard->number : 1},
                    {"partition_rows", table.partition_rows ? Json::whole(*table.partition_rows) : Json()},
                    {"partition_bytes", table.partition_rows ? Json::whole(table.partition_bytes) : Json()}});
  if (design.model.has_views) json.add("view", table.is_view());
  return json;
}

Json served_json(const Served& served) {
  const auto answer_json = [](const Answer& one) {
    return Json::object({{"question", one.question}, {"answer", one.answer}});
  };
  return Json::object({{"name", served.query->name},
                       {"file", served.query->place.file},
                       {"line", served.query->place.line},
                       {"sql", served.query->sql},
                       {"table", served.table->name},
                       {"answers", mapped(five_answers(served), answer_json)},
                       {"reading", reading_json(served.reading)}});
}

Json place_json(const Place& place) {
  return Json::object({{"file", place.file}, {"line", place.line}});
}

Json finding_json(const Finding& finding) {
  Json json = place_json(finding.place);
  json.add("kind", finding.kind_name());
  json.add("subject", finding.subject);
  json.add("message", finding.message);
  json.add("choices", finding.choices);
  return json;
}

}  // namespace

std::string to_json(const Design& design) {
  const auto own_table_json = [&](const Table* table) { return table_json(design, *table); };
  // A program that knows no procedures must find in `queries` and `writes` only what it can follow.
  std::vector<Served> whole = design.served;
  std::erase_if(whole, [](const Served& served) { return served.query->is_part; });
  return Json::object({{"tables", mapped(all_tables(design), own_table_json)},
                       {"queries", mapped(whole, served_json)},
                       {"writes", mapped(design.operations, operation_json)},
                       {"procedures", mapped(design.procedures, procedure_json)},
                       {"findings", mapped(design.findings, finding_json)},
                       {"passed_over", mapped(design.model.passed_over, place_json)}})
             .text() +
         '\n';
}

}  // namespace sibila::design
