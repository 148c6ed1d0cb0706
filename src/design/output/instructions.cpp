// The plans for reading and writing, in words.
#include "base/text.h"
#include "design/model/lists.h"
#include "design/output/prose.h"

namespace sibila::design {
namespace {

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

std::string describe_values(const std::vector<NamedTerm>& values) {
  return join(mapped(values, [](const NamedTerm& one) { return one.name + " = " + describe(one.term); }));
}

std::string describe_merge(const std::vector<Sort>& merge) {
  return fmt::format("Merge the rows by {}.", join(mapped(merge, [](const Sort& sort) {
                       return describe(sort.term) + (sort.is_descending ? " descending" : "");
                     })));
}

/// "Stop." or "If x is null, stop."
std::string sentence(const Term& when, std::string action) {
  if (!when.is_true()) return fmt::format("If {}, {}", describe(when), action);
  action.replace(0, 1, to_upper(action.substr(0, 1)));
  return action;
}

void add_for_each_row(Names& lines, const std::vector<Step>& asks) {
  if (!asks.empty()) lines.emplace_back("For each row:");
  add_indented(lines, describe_steps(asks));
}

Names describe_ask(const Step& step) {
  Names lines{
      fmt::format("Let {} be {}{}:", step.parameter,
                  step.is_list ? "the list of these answers" : "this answer, or null if there is none",
                  step.values.empty() ? "" : ", with " + describe_values(step.values))};
  add_indented(lines, describe_steps(step.steps));
  return lines;
}

Names describe_gathering(const Gathering& gathering) {
  Names lines;
  for (const Gathering::Source& source : gathering.sources) {
    lines.push_back(fmt::format("Ask {}, as above.", source.name));
    add_for_each_row(lines, source.asks);
    if (!source.keep.is_true())
      lines.push_back(fmt::format("Of those rows, keep each where {}.", describe(source.keep)));
  }
  if (!gathering.add_up.empty()) {
    const std::string rows = gathering.distinct.empty()
                                 ? "the rows"
                                 : "the rows of each " + describe(derive(Op::kList, "", gathering.distinct));
    lines.push_back(fmt::format("Add up {}, passing over nulls. With nothing to add, {}.", rows,
                                describe_values(gathering.add_up)));
  } else if (!gathering.distinct.empty())
    lines.push_back(
        fmt::format("Keep one row for each {}.", describe(derive(Op::kList, "", gathering.distinct))));
  if (!gathering.merge.empty()) lines.push_back(describe_merge(gathering.merge));
  if (gathering.offset) lines.push_back(fmt::format("Skip the first {}.", describe(*gathering.offset)));
  if (gathering.limit) lines.push_back(fmt::format("Take the first {}.", describe(*gathering.limit)));
  if (gathering.has_nulls_if_no_row) lines.emplace_back("If there is no row, take one of nulls.");
  add_for_each_row(lines, gathering.asks);
  lines.push_back(fmt::format("Answer with {}.", describe_values(gathering.outputs)));
  return lines;
}

Names describe_each(const Step& step) {
  Names lines = describe_gathering(*step.gathering);
  lines.back() = fmt::format("For each row, with {}, as a procedure of its own:",
                             describe_values(step.gathering->outputs));
  add_indented(lines, describe_steps(step.steps));
  return lines;
}

Names describe_conditional(const Step& step) {
  Names lines;
  add_statement(lines, step.writes[0].statement);
  if (!step.when.is_true()) lines.push_back("  only if " + describe(step.when));
  if (!step.steps.empty()) lines.emplace_back("If that is not applied:");
  add_indented(lines, describe_steps(step.steps));
  return lines;
}

Names describe_read(const Step& step) {
  const bool is_loop = step.kind == Step::Kind::kForEach;
  Names lines{fmt::format("Read {}{}{}{}:", is_loop ? "all " : "", step.row,
                          step.is_serial ? " at SERIAL" : "",
                          step.is_required ? ", and stop if there is none" : "")};
  add_indented(lines, describe_reading(step.reading));
  if (is_loop) lines.push_back(fmt::format("For each of {}:", step.row));
  add_indented(lines, describe_steps(step.steps));
  return lines;
}

Names describe_step(const Step& step) {
  using enum Step::Kind;
  switch (step.kind) {
    case kRead:
    case kForEach: return describe_read(step);
    case kBatch:
    case kCounterBatch: return describe_batch(step);
    case kRun: {
      const Names key = mapped(step.values, [](const NamedTerm& one) { return describe_values({one}); });
      return {fmt::format("Follow the plan of {}{}, where {}{}.", step.operation,
                          step.operation.starts_with("UPDATE") ? " to null" : "", listed(key),
                          step.when.is_true() ? "" : ", if " + describe(step.when))};
    }
    case kLet: return {fmt::format("Let {} have {}.", step.row, describe_values(step.values))};
    case kIf: {
      Names lines{fmt::format("If {}:", describe(step.when))};
      add_indented(lines, describe_steps(step.steps));
      return lines;
    }
    case kConditional: return describe_conditional(step);
    case kRestart: return {sentence(step.when, "start again.")};
    case kFail: return {sentence(step.when, fmt::format("fail: {} ({}).", step.message, step.sqlstate))};
    case kDone:
      if (!step.has_changed_row) return {sentence(step.when, "stop: no row has changed.")};
      return {
          sentence(step.when,
                   fmt::format("stop: one row has changed.{}",
                               step.values.empty() ? "" : " Return " + describe_values(step.values) + "."))};
    case kGather: return describe_gathering(*step.gathering);
    case kAsk: return describe_ask(step);
    case kEach: return describe_each(step);
  }
  return {};
}

}  // namespace

Names describe_reading(const Reading& reading) {
  Names lines = describe_loops(reading);
  const bool has_loops = !lines.empty();
  Names select;
  add_statement(select, reading.select);
  if (has_loops) add_indented(lines, select);
  if (!has_loops) lines = select;
  if (!reading.keep.is_true()) lines.push_back(fmt::format("Keep a row only if {}.", describe(reading.keep)));
  if (reading.is_one_total) lines.emplace_back("If there is no row, each counter is 0.");
  if (!reading.merge.empty()) lines.push_back(describe_merge(reading.merge));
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
  for (const Step& step : steps) std::ranges::move(describe_step(step), std::back_inserter(lines));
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

Names write_plan_preface(const Design& design) {
  if (design.model.has_views) {
    return {
        "Each row that changes is one statement, and the database keeps the views. `new` is the values being "
        "written, and `key` the primary key of a row that exists. An UPDATE may set fewer of its columns.",
        "These check nothing: an INSERT replaces a row with the same key, and an UPDATE makes one that is "
        "missing. For a write that keeps its conditions and constraints, give its SQL as input."};
  }
  return {
      "`new` is the values being written, and `key` the primary key of a row that exists. floor(time, "
      "period) is the start of the period that the time falls in.",
      "The statements of a BATCH are atomic: all are applied or none. A COUNTER BATCH is not, and must not "
      "be sent again. Nothing is atomic across steps.",
      "The application keeps the constraints: unique values, foreign keys, checks and defaults. A change of "
      "primary key is a DELETE and then an INSERT."};
}

Names procedures_preface(const Design& design) {
  Names lines{
      "Each does what its SQL does, with its conditions and the table's constraints. Use it for that "
      "statement, and not the write plan below, which checks nothing. A value must already fit its SQL type.",
      "Write at QUORUM or LOCAL_QUORUM. To start again, wait a moment at random first, and give up with an "
      "error after some seconds. If a statement with IF times out, its outcome is not known, as with a lost "
      "COMMIT. After one is applied, see the rest through."};
  if (!design.model.has_views)
    lines.emplace_back("next_version(v) is the time in microseconds, or v + 1 if that is greater.");
  return lines;
}

}  // namespace sibila::design
