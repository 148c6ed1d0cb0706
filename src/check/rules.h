#pragma once

#include "check/catalog.h"
#include "check/check.h"
#include "query/select/select.h"

/// The rules. Those for statements add to their tables' histories, which those for tables read at the end.
namespace sibila::check {

struct Judging {
  Catalog& catalog;
  Findings& findings;
  const Place& place;

  void report(Severity severity, Rule rule, std::string reason, std::string fix) const {
    findings.add(place, severity, rule, std::move(reason), std::move(fix));
  }
};

/// Of a SELECT that has ALLOW FILTERING and would be refused without it.
struct Filtering {
  std::optional<std::string> advice;
};

// refusals.cpp: the findings for what the parser or the planner refuses.
void report_template(const Judging& judging);
void report_unparsed(const Error& error, std::string_view statement, const Judging& judging);
/// `subject` is what the statement is about, for its keyspace.
void report_refusal(const Error& error, const cql::QualifiedName& subject, const Judging& judging);
/// For what Sibila takes and Cassandra would refuse.
void report_own_cql(std::string message, const Judging& judging);
void judge_own_functions(std::string_view statement, const Judging& judging);

// query_rules.cpp
void judge_select(const cql::Select& select, const query::SelectPlan& plan,
                  const std::optional<Filtering>& filtering, const Judging& judging);
void judge_in(std::span<const cql::Relation> where, const schema::Table& table, const Judging& judging);
/// What to do about a query that the key does not serve.
std::string filtering_fix(const std::optional<std::string>& advice);

// write_rules.cpp: for an INSERT, an UPDATE, a DELETE or a batch.
void judge_writes(const cql::Parsed& parsed, const Judging& judging);

// table_rules.cpp
void judge_table(const schema::Table& table, const TableHistory& history, Findings& findings);

// replication_rules.cpp
/// `centres` are all that the files and the settings name.
void judge_strategy(const schema::Keyspace& keyspace, std::span<const std::string> centres,
                    const Judging& judging);
/// `subject` opens a sentence.
void judge_consistency(const schema::Replication& replication, const Settings::Levels& levels,
                       std::string_view subject, const Judging& judging);

}  // namespace sibila::check
