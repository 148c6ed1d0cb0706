#include "check/dry_run.h"

#include "query/explain/advice.h"

namespace sibila::check {

Result<query::PlanPtr> DryRun::plan(std::shared_ptr<const cql::Parsed> parsed, const schema::Schema& schema) {
  const query::PlannedPtr planned =
      TRY(query::plan_statement(std::move(parsed), "", schema, environment_, listener_));
  Result<query::PlanPtr> outcome = planned->plan;
  if (!planned->markers.empty()) return outcome;
  planned->plan->run({environment_, {}, {}, {}}, [&](Result<protocol::Reply> reply) {
    if (!reply && reply.error().code != ErrorCode::kUnavailable) outcome = Failure(std::move(reply).error());
  });
  return outcome;
}

std::optional<std::string> DryRun::advise(const cql::Parsed& parsed, const schema::Schema& schema) const {
  query::Markers markers(parsed);
  return query::advise(std::get<cql::Select>(parsed.statement), {environment_, schema, "", markers},
                       query::Remedies::kTable);
}

void DryRun::set_data_centres(std::span<const std::string> names) {
  constexpr int kNodes = 1000;
  topology_.nodes_by_data_centre.clear();
  for (const std::string& name : names) topology_.nodes_by_data_centre[name] = kNodes;
}

}  // namespace sibila::check
