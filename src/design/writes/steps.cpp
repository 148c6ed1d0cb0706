#include "design/writes/steps.h"

#include "design/model/lists.h"
#include "design/writes/row_statement.h"

namespace sibila::design {
namespace {

void collect_terms(const Steps& steps, Terms& terms) {
  const auto collect = [&](const Terms& more) { add_each_once(terms, parts(more, Op::kColumn)); };
  for (const Step& step : steps) {
    collect({step.when});
    collect(mapped(step.values, &NamedTerm::term));
    collect(step.reading.select.values);
    for (const Write& write : step.writes) {
      collect(write.statement.values);
      collect({write.when});
    }
    collect_terms(step.steps, terms);
  }
}

}  // namespace

Step let_step(std::string row, std::vector<NamedTerm> values) {
  return {.kind = Step::Kind::kLet, .row = std::move(row), .values = std::move(values)};
}

Step serial_read(std::string row, const SourceTable& source, Reading reading) {
  return {.kind = Step::Kind::kRead,
          .row = std::move(row),
          .source = source.name,
          .reading = std::move(reading),
          .is_serial = true};
}

Step conditional_step(const Table& table, Statement statement, Term when, Steps otherwise) {
  return {.kind = Step::Kind::kConditional,
          .when = std::move(when),
          .steps = std::move(otherwise),
          .writes = {{table.name, std::move(statement), all_of({})}}};
}

Step restart_step(Term when) {
  return {.kind = Step::Kind::kRestart, .when = std::move(when)};
}

Step fail_step(Term when, std::string sqlstate, std::string message) {
  return {.kind = Step::Kind::kFail,
          .when = std::move(when),
          .sqlstate = std::move(sqlstate),
          .message = std::move(message)};
}

Step no_change_step(Term when) {
  return {.kind = Step::Kind::kDone, .when = std::move(when)};
}

void append(Steps& steps, Steps more) {
  for (Step& step : more) {
    if (!step.when.is_false() && (step.kind != Step::Kind::kLet || !step.values.empty()))
      steps.push_back(std::move(step));
  }
}

Names columns_used(const Steps& steps, const std::string& row, const SourceTable& source) {
  Terms terms;
  collect_terms(steps, terms);
  Names names = mapped(source.columns, &SourceColumn::name);
  std::erase_if(names, [&](const std::string& name) { return !uses(terms, row, {name}); });
  return names;
}

bool reads_from(const Steps& steps, const SourceTable& source) {
  return std::ranges::any_of(
      steps, [&](const Step& step) { return step.source == source.name || reads_from(step.steps, source); });
}

}  // namespace sibila::design
