// Spark and its like split a table by these. Each node gives the ranges of which it is the first replica.

#include <cmath>

#include "node/system/tables.h"
#include "replica/size_sample.h"
#include "types/scalar.h"

namespace sibila::node {
namespace {

constexpr ring::Token kLeastToken = std::numeric_limits<ring::Token>::min();

/// The tokens in (start, end]. As in Cassandra, the ring's last range ends at the least token.
struct HeldRange {
  /// The share of the ring that it has at or below `last`.
  double share(std::optional<ring::Token> last = std::nullopt) const {
    const double top = end == kLeastToken ? 0x1p63 : static_cast<double>(end);
    const double reached = last ? std::min(top, static_cast<double>(*last)) : top;
    return std::max(reached - static_cast<double>(start), 0.0) / 0x1p64;
  }

  ring::Token start = 0;
  ring::Token end = 0;
  bool is_primary = false;
  /// Among the replicas in this node's data centre.
  bool is_local_primary = false;
};

std::vector<HeldRange> ranges_held_by(const cluster::Member& self, const cluster::Layout& layout,
                                      std::string_view keyspace) {
  std::vector<HeldRange> held;
  ring::Token start = kLeastToken;
  const auto add_range_to = [&](ring::Token end) {
    const cluster::Members& replicas = layout.replicas(keyspace, end);
    const auto first_here = std::ranges::find(replicas, self.data_centre(), &cluster::Member::data_centre);
    if (std::ranges::count(replicas, &self) > 0)
      held.push_back({start, end, replicas.front() == &self, *first_here == &self});
    start = end;
  };
  for (const auto& [token, site] : layout.placement().ring()) {
    if (token != start) add_range_to(token);
  }
  add_range_to(kLeastToken);
  return held;
}

double share_of_ring(std::span<const HeldRange> ranges, std::optional<ring::Token> last = std::nullopt) {
  double share = 0;
  for (const HeldRange& range : ranges) share += range.share(last);
  return share;
}

/// `stored_entries` is of the segments. It tells of the rows that a sample has skipped in long partitions.
void add_estimates(ComputedRows& rows, const schema::Table& table, std::span<const HeldRange> held,
                   const replica::SizeSample& sample, std::uint64_t stored_entries) {
  const double sampled_share = share_of_ring(held, sample.last_token);
  const double density = sampled_share > 0 ? static_cast<double>(sample.partitions) / sampled_share : 0;
  double mean_size = 0;
  if (density > 0) {
    const double partitions = density * share_of_ring(held);
    const auto sampled_entries = static_cast<double>(sample.entries);
    double mean_entries = sampled_entries / static_cast<double>(sample.partitions);
    if (sample.is_cut)
      mean_entries = std::max(mean_entries, static_cast<double>(stored_entries) / partitions);
    mean_size = mean_entries * static_cast<double>(sample.bytes) / sampled_entries;
  }
  // It is the running total that is rounded, so that a few partitions in many ranges still add up.
  double so_far = 0;
  for (const HeldRange& range : held) {
    const std::int64_t before = std::llround(so_far);
    so_far += density * range.share();
    ComputedRow row{{"keyspace_name", table.keyspace},
                    {"table_name", table.name},
                    {"range_start", std::to_string(range.start)},
                    {"range_end", std::to_string(range.end)},
                    {"mean_partition_size", types::encode_bigint(std::llround(mean_size))},
                    {"partitions_count", types::encode_bigint(std::llround(so_far) - before)}};
    if (range.is_primary) rows.emplace_back(row).emplace("range_type", "primary");
    if (range.is_local_primary) rows.emplace_back(row).emplace("range_type", "local_primary");
  }
}

/// A sample costs a read, so only the tables that are asked about have one.
bool asks_about(const model::Read& read, const schema::Table& table) {
  const auto* keyspaces = std::get_if<model::PartitionKeys>(&read.partitions);
  if (keyspaces != nullptr && std::ranges::count(*keyspaces, table.keyspace) == 0) return false;
  const Bytes first = model::encode_prefix(*read.table, std::array<BytesView, 1>{table.name});
  return std::ranges::any_of(read.slices, [&](const model::Slice& slice) {
    return slice.start < model::after_prefix(first) && first < slice.end;
  });
}

Result<ComputedRows> estimate_rows(SystemState& state, const model::Read& read, store::Snapshot& snapshot) {
  const cluster::ViewPtr view = state.router.status()->view;
  const cluster::Member& self = *view->find(state.router.replica().identity().host_id);
  store::Usage usage = state.router.replica().usage();
  ComputedRows rows;
  for (const auto& [keyspace_name, keyspace] : view->schema->keyspaces) {
    if (keyspace->kind != schema::Keyspace::Kind::kUser) continue;
    const std::vector<HeldRange> held = ranges_held_by(self, view->for_reads(), keyspace_name);
    for (const auto& [name, table] : keyspace->tables) {
      if (table->is_ledger() || !asks_about(read, *table)) continue;
      add_estimates(rows, *table, held, TRY(replica::sample_sizes(snapshot, table, read.now)),
                    usage.tables[table->generation].entries);
    }
  }
  if (read.table->find_column("range_type") == nullptr)
    std::erase_if(rows, [](const ComputedRow& row) { return row.at("range_type") != "primary"; });
  return rows;
}

}  // namespace

std::vector<VirtualTable> estimate_tables() {
  return {
      {.keyspace = "system",
       .name = "table_estimates",
       .definition = R"(
         (keyspace_name text, table_name text, range_type text, range_start text, range_end text,
         mean_partition_size bigint, partitions_count bigint,
         PRIMARY KEY (keyspace_name, table_name, range_type, range_start, range_end)))",
       .audience = Audience::kEveryone,
       .read = from_store(estimate_rows)},
      {.keyspace = "system",
       .name = "size_estimates",
       .definition = R"(
         (keyspace_name text, table_name text, range_start text, range_end text, mean_partition_size bigint,
         partitions_count bigint, PRIMARY KEY (keyspace_name, table_name, range_start, range_end)))",
       .audience = Audience::kEveryone,
       .read = from_store(estimate_rows)},
  };
}

}  // namespace sibila::node
