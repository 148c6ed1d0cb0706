#include "query/write/execute.h"

#include <algorithm>

#include "base/pooled.h"
#include "query/write/batch_size.h"
#include "query/write/dependent_write.h"
#include "query/write/mutation_builder.h"
#include "ring/consistency.h"

namespace sibila::query {
namespace {

Result<> check_consistency(const WriteSet& set, const protocol::QueryOptions& options, bool conditional) {
  if (conditional && ring::is_serial(options.consistency)) {
    return invalid(
        "{} is not supported as conditional update commit consistency. Use ANY if you mean \"make sure it is "
        "accepted but I don't care how many replicas commit it for non-SERIAL reads\"",
        ring::name_of(options.consistency));
  }
  if (conditional && !ring::is_serial(options.serial_consistency)) {
    return invalid("Invalid consistency for conditional update. Must be one of SERIAL or LOCAL_SERIAL");
  }
  const schema::Table& table = *set.writes.front().table;
  if (options.consistency == Consistency::kAny && table.has_counters()) {
    return invalid("Consistency level ANY is not yet supported for counter table {}", table.name);
  }
  if (!ring::is_serial(options.consistency)) return {};
  if (table.has_counters()) return invalid("Counter operations are inherently non-serializable");
  return invalid("You must use conditional updates for serializable writes");
}

/// Returns without calling `done` only if it fails.
Result<> start_writes(const WriteSet& set, const Request& request, Scratch& scratch,
                      Completion<protocol::Reply>& done) {
  const protocol::QueryOptions& options = request.options;
  Clock& clock = request.environment.clock;
  const bool conditional = std::ranges::any_of(set.writes, &BoundWrite::is_conditional);
  TRY(check_consistency(set, options, conditional));
  const Timestamp timestamp = set.timestamp       ? *set.timestamp
                              : options.timestamp ? *options.timestamp
                                                  : clock.next_timestamp();
  if (conditional || std::ranges::any_of(set.writes, &BoundWrite::reads_first)) {
    return start_dependent_write(set, conditional ? std::nullopt : std::optional(timestamp), request, done);
  }
  MutationBuilder builder(scratch, timestamp, set.now, clock);
  builder.reserve(set.writes.size());
  for (const BoundWrite& write : set.writes) TRY(builder.add(write));
  std::vector<std::string> of_size;
  if (set.batch)
    of_size = TRY(check_batch_size(builder.mutations(), *set.batch, request.environment.batch_limits));
  request.environment.backend.write(
      builder.mutations(), {options.consistency, set.kind()},
      pooled([warnings = std::move(of_size), answer = std::move(done)](Result<> outcome) mutable {
        if (!outcome) return answer(Failure(std::move(outcome).error()));
        answer(protocol::Reply{.warnings = std::move(warnings)});
      }));
  return {};
}

}  // namespace

void execute_writes(const WriteSet& set, const Request& request, Scratch& scratch,
                    Completion<protocol::Reply>&& done) {
  if (set.writes.empty()) return done(protocol::Reply());
  if (Result<> started = start_writes(set, request, scratch, done); !started)
    done(Failure(std::move(started).error()));
}

}  // namespace sibila::query
