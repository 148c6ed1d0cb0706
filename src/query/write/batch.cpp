#include "query/write/batch.h"

#include <algorithm>

#include "query/write/execute.h"
#include "query/write/write_size.h"

namespace sibila::query {
namespace {

Result<> check_batch(cql::Batch::Kind kind, std::span<const BatchEntry> entries, bool has_timestamp) {
  const auto count = [&](auto test) {
    return static_cast<std::size_t>(std::ranges::count_if(
        entries, [&](const BatchEntry& entry) { return std::invoke(test, *entry.plan); }));
  };
  const std::size_t counters = count([](const WritePlan& plan) { return plan.tables[0]->has_counters(); });
  const bool conditional = count(&WritePlan::is_conditional) > 0;
  if (has_timestamp) {
    if (conditional) return invalid("Cannot provide custom timestamp for conditional BATCH");
    if (kind == cql::Batch::Kind::kCounter)
      return invalid("Cannot provide custom timestamp for counter BATCH");
    if (count(&WritePlan::has_timestamp) > 0)
      return invalid("Timestamp must be set either on BATCH or individual statements");
    if (counters > 0) return invalid("Cannot provide custom timestamp for a BATCH containing counters");
  }
  if (kind == cql::Batch::Kind::kCounter && counters < entries.size()) {
    return invalid("Cannot include non-counter statement in a counter batch");
  }
  if (counters > 0 && counters < entries.size()) {
    return invalid("Counter and non-counter mutations cannot exist in the same batch");
  }
  if (kind == cql::Batch::Kind::kLogged && counters > 0)
    return invalid("Cannot include a counter statement in a logged batch");
  if (conditional && count([&](const WritePlan& plan) {
                       return plan.tables[0]->id != entries[0].plan->tables[0]->id;
                     }) > 0) {
    return invalid("Batch with conditions cannot span multiple tables");
  }
  for (const BatchEntry& entry : entries.first(conditional ? entries.size() : 0))
    TRY(entry.plan->check_names_one_row());
  return {};
}

Result<std::pmr::vector<BoundWrite>> bind_entries(std::span<const BatchEntry> entries, Scope scope,
                                                  WriteSize size, Scratch& scratch) {
  std::pmr::vector<BoundWrite> writes(&scratch);
  writes.reserve(entries.size());
  for (const BatchEntry& entry : entries) {
    if (!entry.values.empty()) scope.values = entry.values;
    TRY(size.add(writes.emplace_back(TRY(entry.plan->with_values(scope, scratch)))));
  }
  return writes;
}

void execute_batch(cql::Batch::Kind kind, std::span<const BatchEntry> entries,
                   const std::optional<Expression>& timestamp, const Request& request,
                   Completion<protocol::Reply> done) {
  const Scope scope = request.scope();
  Result<std::optional<Timestamp>> time = timestamp_value(timestamp, scope);
  if (!time) return done(Failure(std::move(time).error()));
  Scratch scratch;
  auto writes = bind_entries(entries, scope, WriteSize(request.environment), scratch);
  if (!writes) return done(Failure(std::move(writes).error()));
  execute_writes({*writes, scope.now, kind, *time}, request, scratch, std::move(done));
}

class BatchPlan final : public Plan {
 public:
  void run(const Request& request, Completion<protocol::Reply> done) const override {
    execute_batch(kind, entries, timestamp, request, std::move(done));
  }

  cql::Batch::Kind kind = cql::Batch::Kind::kLogged;
  std::vector<BatchEntry> entries;  ///< They share the request's values.
  std::optional<Expression> timestamp;
};

}  // namespace

Result<PlanPtr> plan_batch(const cql::Batch& statement, const Planning& planning) {
  auto plan = std::make_shared<BatchPlan>();
  plan->kind = statement.kind;
  for (const cql::Modification& write : statement.statements) {
    WritePlan::Ptr part =
        TRY(std::visit([&](const auto& one) { return WritePlan::make(one, planning); }, write));
    if (std::ranges::count(plan->tables, part->tables[0]) == 0) plan->tables.push_back(part->tables[0]);
    if (!part->partition_key_markers.empty()) plan->partition_key_markers = part->partition_key_markers;
    plan->entries.push_back({std::move(part)});
  }
  if (plan->tables.size() > 1) plan->partition_key_markers.clear();
  if (statement.options.ttl) return invalid("Global TTL on the BATCH statement is not supported.");
  Binder binder(planning.schema,
                plan->tables.empty() ? std::make_shared<const schema::Table>() : plan->tables[0],
                planning.markers, planning.context());
  plan->timestamp = TRY(bind_timestamp(statement.options, binder));
  TRY(check_batch(plan->kind, plan->entries, plan->timestamp.has_value()));
  return plan;
}

void run_batch(cql::Batch::Kind kind, std::span<const BatchEntry> entries, const Request& request,
               Completion<protocol::Reply> done) {
  if (Result<> allowed = check_batch(kind, entries, false); !allowed)
    return done(Failure(std::move(allowed).error()));
  execute_batch(kind, entries, std::nullopt, request, std::move(done));
}

}  // namespace sibila::query
