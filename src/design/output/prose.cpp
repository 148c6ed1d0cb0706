#include "design/output/prose.h"

#include "base/text.h"
#include "design/model/lists.h"
#include "design/output/output.h"
#include "design/tables/demand.h"

namespace sibila::design {
namespace {

constexpr std::string_view kFifthQuestion = "Can the partition grow without a ceiling?";

std::string column_list(const std::vector<Column>& columns) {
  return join(mapped(columns, &Column::cql));
}

std::string describe_known(const Query& query) {
  const Names known = mapped(query.equalities, [&](const Equality& one) {
    return query.rows.describe(one.attribute) + (one.is_list ? " (several)" : "");
  });
  std::string answer = known.empty() ? "None." : listed(known) + ".";
  if (!query.rows.conditions.empty())
    answer +=
        fmt::format(" Rows are copied only where {}.", query.rows.describe(all_of(query.rows.conditions)));
  return answer;
}

std::string describe_location(const Table& table) {
  Names parts = mapped(table.location, [&](const Term& term) { return table.holding(term)->name; });
  if (table.bucket) parts.emplace_back("a bucket of time");
  if (table.shard) parts.emplace_back("a shard");
  return parts.empty() ? "None, so all the rows share one constant partition." : listed(parts) + ".";
}

std::string describe_order(const Query& query, const Table& table) {
  Names parts;
  const Terms further = without(known_terms(query), table.location);
  if (!further.empty()) parts.push_back("One " + query.rows.describe(further));
  if (!query.range.empty()) parts.push_back("A range of " + query.rows.describe(query.range));
  Names order;
  for (const Ordering& one : needed_order(query)) {
    if (one.is_descending)
      order.push_back(table.holding(one.term)->name + (*one.is_descending ? " descending" : " ascending"));
  }
  if (!order.empty()) parts.push_back("By " + join(order, ", then "));
  return parts.empty() ? "None." : join(parts, ". ") + ".";
}

std::string describe_identity(const Query& query, const Table& table) {
  const Terms key = mapped(table.key(), &Column::term);
  if (table.is_counters) return "Its group: the key is all that is grouped by.";
  const SourceTable& root = *table.rows.root;
  const Names& unique = *std::ranges::find_if(
      root.uniques, [&](const Names& one) { return has_all(key, root.terms("", one)); });
  Terms added = without(root.terms("", unique), known_terms(query));
  added = without(added, mapped(needed_order(query), &Ordering::term));
  return fmt::format(
      "{}, as in {}.{}", listed(unique), root.name,
      added.empty() ? "" : fmt::format(" The key adds {} for that.", table.rows.describe(added)));
}

void add_indented(Names& lines, const Names& more) {
  for (const std::string& line : more) lines.push_back("  " + line);
}

void add_statement(Names& lines, const Statement& statement) {
  lines.push_back(statement.cql + ";");
  if (!statement.values.empty())
    lines.push_back("  with " +
                    join(mapped(statement.values, [](const Term& term) { return describe(term); })));
}

/// Each loop holds the next.
Names describe_loops(const Reading& reading) {
  Names lines;
  for (const NamedTerm& list : reading.lists)
    lines.push_back(fmt::format("For each {}.{} in {}:", kPosition, list.name, describe(list.term)));
  if (const std::optional<Walk>& walk = reading.walk) {
    const std::string stop = reading.limit && reading.is_walk_in_order ? ", until there are enough rows" : "";
    if (walk->directory) {
      add_statement(lines, *walk->directory);
      lines.push_back(fmt::format("For each {}.bucket of those{}:", kPosition, stop));
    } else {
      lines.push_back(fmt::format("For each {}.bucket from {} to {}{}:", kPosition,
                                  describe(walk->is_descending ? walk->last : walk->first),
                                  describe(walk->is_descending ? walk->first : walk->last), stop));
    }
  }
  if (reading.shards > 1)
    lines.push_back(fmt::format("For each {}.shard from 0 to {}:", kPosition, reading.shards - 1));
  return lines;
}

Names describe_batch(const Step& step) {
  Names statements;
  for (const Write& write : step.writes) {
    add_statement(statements, write.statement);
    if (!write.when.is_true()) statements.push_back("  only if " + describe(write.when));
  }
  if (step.writes.size() == 1) return statements;
  Names lines{step.kind == Step::Kind::kBatch ? "BEGIN BATCH" : "BEGIN COUNTER BATCH"};
  add_indented(lines, statements);
  lines.emplace_back("APPLY BATCH;");
  return lines;
}

}  // namespace

std::vector<Answer> five_answers(const Served& served) {
  const Query& query = *served.query;
  const Table& table = *served.table;
  return {{"Which values does the application know?", describe_known(query)},
          {"Which of them lead to one partition?", describe_location(table)},
          {"What order or range is needed inside it?", describe_order(query, table)},
          {"What makes a row unique?", describe_identity(query, table)},
          {kFifthQuestion, table.growth + (table.question.empty() ? "" : " " + table.question)}};
}

std::vector<const Table*> all_tables(const Design& design) {
  std::vector<const Table*> tables;
  for (const Table& table : design.tables) {
    tables.push_back(&table);
    if (table.directory) tables.push_back(table.directory.get());
  }
  return tables;
}

std::string purpose_of(const Design& design, const Table& table) {
  for (const Table& other : design.tables) {
    if (other.directory.get() == &table)
      return fmt::format("Lists the buckets of {} that have had a row, so that a read skips the others.",
                         other.name);
  }
  if (!table.queries.front()->is_support) return "";
  return fmt::format("For the write plan, which must find rows of {} by {}. {} {}", table.rows.root->name,
                     table.rows.describe(table.location), kFifthQuestion, table.growth);
}

std::string create_table(const Table& table) {
  std::string text = fmt::format("CREATE TABLE {} (\n", table.cql());
  for (const Column& column : table.columns)
    text += fmt::format("  {} {}{},\n", column.cql(), column.type(),
                        column.role == Role::kStatic ? " STATIC" : "");
  const std::vector<Column> clustering = table.with_role(Role::kClustering);
  text += fmt::format("  PRIMARY KEY (({}){}{})\n)", column_list(table.with_role(Role::kPartition)),
                      clustering.empty() ? "" : ", ", column_list(clustering));
  Names options;
  const Names order = mapped(
      clustering, [](const Column& one) { return one.cql() + (one.is_descending ? " DESC" : " ASC"); });
  if (!order.empty()) options.push_back("CLUSTERING ORDER BY (" + join(order) + ")");
  if (table.ttl > 0) options.push_back(fmt::format("default_time_to_live = {}", table.ttl));
  return text + (options.empty() ? "" : " WITH " + join(options, "\n  AND ")) + ";";
}

Names describe_reading(const Reading& reading) {
  Names lines = describe_loops(reading);
  const bool has_loops = !lines.empty();
  Names select;
  add_statement(select, reading.select);
  if (has_loops) add_indented(lines, select);
  if (!has_loops) lines = select;
  if (!reading.keep.is_true()) lines.push_back(fmt::format("Keep a row only if {}.", describe(reading.keep)));
  if (reading.is_one_total) lines.emplace_back("If there is no row, each counter is 0.");
  const Names merge = mapped(reading.merge, [](const Sort& sort) {
    return describe(sort.term) + (sort.is_descending ? " descending" : "");
  });
  if (!merge.empty()) lines.push_back(fmt::format("Merge the rows by {}.", join(merge)));
  if (reading.limit && (has_loops || !reading.select.cql.contains(" LIMIT ")))
    lines.push_back(fmt::format("Take the first {}.", describe(*reading.limit)));
  for (const NamedTerm& output : reading.outputs) {
    if (output.term.op != Op::kColumn || output.term.text != output.name)
      lines.push_back(fmt::format("{} is {}.", output.name, describe(output.term)));
  }
  return lines;
}

Names describe_steps(const std::vector<Step>& steps) {
  Names lines;
  for (const Step& step : steps) {
    if (step.kind == Step::Kind::kRun) {
      const Names key =
          mapped(step.key, [](const NamedTerm& one) { return one.name + " = " + describe(one.term); });
      lines.push_back(fmt::format("Follow the plan of {}{}, where {}{}.", step.operation,
                                  step.operation.starts_with("UPDATE") ? " to null" : "", listed(key),
                                  step.when.is_true() ? "" : ", if " + describe(step.when)));
    } else if (step.writes.empty()) {
      const bool is_loop = step.kind == Step::Kind::kForEach;
      lines.push_back(fmt::format("Read {}{}{}:", is_loop ? "all " : "", step.row,
                                  step.is_required ? ", and stop if there is none" : ""));
      add_indented(lines, describe_reading(step.reading));
      if (is_loop) lines.push_back(fmt::format("For each of {}:", step.row));
      add_indented(lines, describe_steps(step.steps));
    } else {
      std::ranges::move(describe_batch(step), std::back_inserter(lines));
    }
  }
  return lines;
}

Cost cost_of(const std::vector<Step>& steps) {
  Cost cost;
  for (const Step& step : steps) {
    cost.writes += step.writes.size();
    if (!step.row.empty()) ++cost.reads;
  }
  return cost;
}

std::string describe_cost(const std::vector<Step>& steps) {
  const Cost cost = cost_of(steps);
  const bool is_conditional = std::ranges::any_of(steps, [](const Step& step) {
    return std::ranges::any_of(step.writes, [](const Write& write) { return !write.when.is_true(); });
  });
  Names own;
  if (cost.reads > 0) own.push_back(counted(static_cast<double>(cost.reads), "read"));
  if (cost.writes > 0)
    own.push_back((is_conditional ? "up to " : "") + counted(static_cast<double>(cost.writes), "write"));
  for (const Step& step : steps) {
    if (step.kind == Step::Kind::kRun) own.push_back("the cost of " + step.operation);
  }
  std::string text = listed(own);
  for (const Step& step : steps) {
    if (step.kind == Step::Kind::kForEach)
      text += fmt::format("; for each row of {} found ({})", step.source, describe_cost(step.steps));
  }
  return text;
}

Names write_plan_preface() {
  return {
      "`new` is the values being written, and `key` the primary key of a row that exists. floor(time, "
      "period) is the start of the period that the time falls in.",
      "The statements of a BATCH are atomic: all are applied or none. A COUNTER BATCH is not, and must not "
      "be sent again. Nothing is atomic across steps.",
      "The application keeps the constraints: unique values, foreign keys, checks and defaults. A change of "
      "primary key is a DELETE and then an INSERT."};
}

std::string describe_passed_over(const Design& design) {
  const std::vector<Place>& places = design.model.passed_over;
  if (places.empty()) return "";
  Names lines;
  for (std::size_t i = 0; i < places.size(); ++i)
    lines.push_back(i > 0 && places[i].file == places[i - 1].file ? std::to_string(places[i].line)
                                                                  : places[i].describe());
  return fmt::format(
      "Passed over, as having no bearing on rows (settings, owners, grants, sequences, plain indexes): {}.",
      join(lines));
}

Names describe_finding(const Finding& finding) {
  Names lines{fmt::format("{}: {}: {}{}{}", finding.place.describe(), finding.kind_name(), finding.subject,
                          finding.subject.empty() ? "" : ": ", finding.message)};
  for (const std::string& choice : finding.choices) lines.push_back("  - " + choice);
  return lines;
}

}  // namespace sibila::design
