#include "query/sampling.h"

#include "base/sample.h"
#include "query/select/select.h"
#include "query/shape.h"

namespace sibila::query {
namespace {

std::string_view access_of(const Planned& planned) {
  const auto* select = std::get_if<cql::Select>(&planned.parsed->statement);
  if (select == nullptr) return "key";
  const Where& where = static_cast<const SelectPlan&>(*planned.plan).where;
  if (where.uses_index()) return "index";
  if (where.is_key_range()) return "scan";
  return select->allow_filtering && where.restricts(schema::ColumnKind::kRegular) ? "filter" : "key";
}

/// A sample would miss the one scan that costs more than a million lookups, so scans count for themselves
/// as long as they are few.
bool is_rare_scan(const Clock& clock) {
  constexpr Timestamp kLeastGap = 10'000;
  static constinit thread_local Timestamp last = 0;
  const Timestamp now = clock.now();
  if (now >= last && now - last < kLeastGap) return false;
  last = now;
  return true;
}

bool is_users(const schema::Table& table, const Environment& environment) {
  const schema::KeyspacePtr keyspace = environment.backend.schema()->find_keyspace(table.keyspace);
  return keyspace && keyspace->kind == schema::Keyspace::Kind::kUser;
}

}  // namespace

SamplePtr draw_sample(const Planned& planned, const Environment& environment) {
  if (environment.statements == nullptr || planned.plan->tables.empty()) return nullptr;
  const schema::Table& table = *planned.plan->tables[0];
  const std::string_view access = access_of(planned);
  const bool counts_alone =
      access == "scan" && is_users(table, environment) && is_rare_scan(environment.clock);
  if (!counts_alone && !(is_sampled() && is_users(table, environment))) return nullptr;
  std::string shape = shape_of(planned);
  if (shape.empty()) return nullptr;
  return std::make_unique<StatementLog::Sample>(std::move(shape), access, counts_alone ? 1 : kSampleWeight);
}

SamplePtr draw_sample(std::span<const BatchEntry> entries, const Environment& environment) {
  if (environment.statements == nullptr || entries.empty() || !is_sampled()) return nullptr;
  std::vector<schema::TablePtr> tables;
  for (const BatchEntry& entry : entries) tables.push_back(entry.plan->tables[0]);
  return std::make_unique<StatementLog::Sample>(batch_shape(tables), "key", kSampleWeight);
}

}  // namespace sibila::query
