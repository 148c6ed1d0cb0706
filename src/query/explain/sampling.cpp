#include "query/explain/sampling.h"

#include <set>

#include "base/overloaded.h"
#include "base/sample.h"
#include "base/text.h"
#include "cql/identifier.h"
#include "cql/print.h"
#include "query/names.h"
#include "query/select/select.h"

namespace sibila::query {
namespace {

/// With a marker for each constant, literal collection and index.
cql::Term without_values(const cql::Term& term) {
  if (term.kind < cql::Term::Kind::kHint) return {.kind = cql::Term::Kind::kMarker};
  cql::Term blank{.kind = term.kind, .text = term.text, .keyspace = term.keyspace, .type = term.type};
  for (const cql::Term& part : term.parts) blank.parts.push_back(without_values(part));
  return blank;
}

std::string where_shape(std::span<const cql::Relation> relations) {
  const cql::Term marker{.kind = cql::Term::Kind::kMarker};
  std::vector<std::string> parts;
  for (const cql::Relation& relation : relations) {
    parts.push_back(cql::to_cql(
        cql::Relation{relation.kind, relation.columns, marker, {relation.comparison.op, {marker}, true}}));
  }
  return parts.empty() ? "" : " WHERE " + join(parts, " AND ");
}

/// The name that `name_of` gives each item, with commas between.
template <typename Item, typename Name>
std::string listed(const std::vector<Item>& items, Name name_of) {
  std::vector<std::string> names;
  for (const Item& item : items) names.push_back(name_of(item));
  return join(names);
}

std::string select_shape(const cql::Select& select, const std::string& table) {
  const auto term = [](const cql::Term& one) { return cql::to_cql(without_values(one)); };
  const std::string selectors = listed(select.selectors, [&](const auto& one) { return term(one.term); });
  std::string shape = fmt::format("SELECT {}{} FROM {}{}", select.distinct ? "DISTINCT " : "",
                                  selectors.empty() ? "*" : selectors, table, where_shape(select.where));
  if (!select.group_by.empty()) shape += " GROUP BY " + listed(select.group_by, term);
  if (!select.order_by.empty()) {
    shape += " ORDER BY " + listed(select.order_by, [](const cql::Ordering& one) {
               return cql::quote_if_needed(one.column) + (one.descending ? " DESC" : "");
             });
  }
  if (select.per_partition_limit) shape += " PER PARTITION LIMIT ?";
  if (select.limit) shape += " LIMIT ?";
  return select.allow_filtering ? shape + " ALLOW FILTERING" : shape;
}

std::string write_ending(const cql::Write& write) {
  const bool has_condition = write.if_exists || write.if_not_exists || !write.conditions.empty();
  return where_shape(write.where) + (has_condition ? " IF ..." : "");
}

std::string batch_shape(std::span<const schema::TablePtr> tables) {
  std::set<std::string> names;
  for (const schema::TablePtr& table : tables) names.insert(qualified_name(*table));
  return "BATCH ON " + join(std::vector(names.begin(), names.end()));
}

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

void measure(StatementLog::Sample begun, const Environment& environment, Completion<protocol::Reply>& done) {
  if (begun.shape.empty()) return;
  done = [&environment, start = environment.clock.now(), sample = std::move(begun),
          answer = std::move(done)](Result<protocol::Reply> reply) mutable {
    sample.duration = std::chrono::microseconds(std::max<Timestamp>(environment.clock.now() - start, 1));
    if (const auto* rows = reply ? std::get_if<protocol::Rows>(&reply->result) : nullptr)
      sample.rows = rows->count;
    environment.statements->record(std::move(sample));
    answer(std::move(reply));
  };
}

}  // namespace

std::string shape_of(const Planned& planned) {
  const std::string table = qualified_name(*planned.plan->tables[0]);
  const auto target = [](const cql::Target& one) { return cql::quote_if_needed(one.column); };
  return std::visit(
      Overloaded{[&](const cql::Select& select) { return select_shape(select, table); },
                 [&](const cql::Insert& insert) {
                   const std::string columns = listed(insert.columns, cql::quote_if_needed);
                   return fmt::format("INSERT INTO {} {}{}", table,
                                      insert.json ? "JSON ?" : "(" + columns + ")", write_ending(insert));
                 },
                 [&](const cql::Update& update) {
                   return fmt::format(
                       "UPDATE {} SET {}{}", table,
                       listed(update.assignments, [&](const auto& one) { return target(one.target); }),
                       write_ending(update));
                 },
                 [&](const cql::Delete& deletion) {
                   return fmt::format("DELETE {}{}FROM {}{}", listed(deletion.targets, target),
                                      deletion.targets.empty() ? "" : " ", table, write_ending(deletion));
                 },
                 [&](const cql::Batch&) { return batch_shape(planned.plan->tables); },
                 [](const auto&) { return std::string(); }},
      planned.parsed->statement);
}

void sample_statement(const Planned& planned, const Environment& environment,
                      Completion<protocol::Reply>& done) {
  if (environment.statements == nullptr || planned.plan->tables.empty()) return;
  const schema::Table& table = *planned.plan->tables[0];
  const std::string_view access = access_of(planned);
  const bool counts_alone =
      access == "scan" && is_users(table, environment) && is_rare_scan(environment.clock);
  if (!counts_alone && !(is_sampled() && is_users(table, environment))) return;
  measure({shape_of(planned), access, counts_alone ? 1 : kSampleWeight}, environment, done);
}

void sample_batch(std::span<const BatchEntry> entries, const Environment& environment,
                  Completion<protocol::Reply>& done) {
  if (environment.statements == nullptr || entries.empty() || !is_sampled()) return;
  std::vector<schema::TablePtr> tables;
  for (const BatchEntry& entry : entries) tables.push_back(entry.plan->tables[0]);
  measure({batch_shape(tables), "key", kSampleWeight}, environment, done);
}

}  // namespace sibila::query
