#include "server/metrics.h"

#include <ctime>
#include <fstream>

#include <unistd.h>

#include "query/meter.h"
#include "replica/size_sample.h"
#include "views/keeper.h"

namespace sibila::server {
namespace {

class MetricsText {
 public:
  void describe(std::string_view name, std::string_view type, std::string_view help) {
    text += fmt::format("# HELP {0} {2}\n# TYPE {0} {1}\n", name, type, help);
  }
  void sample(std::string_view name, auto value) { text += fmt::format("{} {}\n", name, value); }
  /// A counter if its name says so.
  void single(std::string_view name, auto value, std::string_view help) {
    describe(name, name.ends_with("_total") ? "counter" : "gauge", help);
    sample(name, value);
  }

  std::string text;
};

void add_process(MetricsText& page) {
  std::size_t pages = 0;
  std::size_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> resident_pages;
  page.single("process_resident_memory_bytes", resident_pages * static_cast<std::size_t>(::getpagesize()),
              "Resident memory.");
  page.single("process_cpu_seconds_total", static_cast<double>(std::clock()) / CLOCKS_PER_SEC,
              "User and system time.");
}

void add_statements(MetricsText& page, const query::Meter& meter) {
  using query::Meter;
  page.describe("sibila_statement_seconds", "histogram", "From the start of a statement to its answer.");
  for (std::size_t kind = 0; kind < Meter::kKinds.size(); ++kind) {
    const Meter::Counts counts = meter.counts(kind);
    const std::string label = fmt::format("kind=\"{}\"", Meter::kKinds[kind]);
    std::uint64_t count = 0;
    for (std::size_t i = 0; i < counts.by_time.size(); ++i) {
      const std::string end = i < Meter::kBucketMicros.size()
                                  ? fmt::format("{}", static_cast<double>(Meter::kBucketMicros[i]) / 1e6)
                                  : "+Inf";
      page.sample(fmt::format("sibila_statement_seconds_bucket{{{},le=\"{}\"}}", label, end),
                  count += counts.by_time[i]);
    }
    page.sample(fmt::format("sibila_statement_seconds_sum{{{}}}", label),
                static_cast<double>(counts.micros) / 1e6);
    page.sample(fmt::format("sibila_statement_seconds_count{{{}}}", label), count);
  }
  page.describe("sibila_failed_statements_total", "counter", "Those that were planned, and then failed.");
  for (std::size_t kind = 0; kind < Meter::kKinds.size(); ++kind)
    page.sample(fmt::format("sibila_failed_statements_total{{kind=\"{}\"}}", Meter::kKinds[kind]),
                meter.counts(kind).failed);
  page.single("sibila_slow_statements_total", meter.slow_count.load(),
              "Those that took --slow-query-ms or more.");
}

void add_storage(MetricsText& page, node::Node& node) {
  store::Store& store = node.store();
  const store::Usage usage = store.usage();
  const replica::Replica::Size size = node.replica().size();
  std::size_t segments = 0;
  std::size_t most_runs = 0;
  for (const auto& [id, table] : usage.tables) {
    segments += table.segments;
    most_runs = std::max(most_runs, table.runs);
  }
  page.single("sibila_live_bytes", size.live_bytes, "Stored rows and indexes.");
  page.single("sibila_dead_bytes", size.dead_bytes, "Stored deletions that await purging.");
  page.single("sibila_log_bytes", usage.log_bytes, "The log of the writes that are not yet in segments.");
  page.single("sibila_segments", segments, "Files of rows.");
  page.single("sibila_most_runs", most_runs,
              "The runs that a read may merge, in the table with the most. It grows while compaction lags.");
  page.single("sibila_cache_bytes", usage.cached_bytes + usage.memtable_bytes,
              "Memory of the cache and the memtables.");
  page.single("sibila_memtable_bytes", usage.memtable_bytes, "Memory of the memtables.");
  page.single("sibila_keys_read_total", node.replica().keys_read(), "Keys that reads have visited.");
  page.single("sibila_writes_stalled", store.is_stalled() ? 1 : 0, "1 while writes wait for a flush.");
  page.single("sibila_writes_refused", store.check_room() ? 0 : 1, "1 while the disk is full or has failed.");
}

/// The names of keyspaces and tables have no character that a label must escape.
void add_tables(MetricsText& page, node::Node& node) {
  const store::Usage usage = node.store().usage();
  MetricsText statements;
  MetricsText seconds;
  page.describe("sibila_table_bytes", "gauge", "The segments of a table and of its indexes.");
  for (const schema::TablePtr& table : stored_tables(*node.backend().schema())) {
    if (table->is_ledger()) continue;
    const std::string labels = fmt::format(R"(keyspace="{}",table="{}")", table->keyspace, table->name);
    page.sample(fmt::format("sibila_table_bytes{{{}}}", labels), replica::bytes_on_disk(*table, usage));
    const query::Meter::Latencies latencies = node.meter().latencies(*table);
    for (std::size_t access = 0; access < latencies.size(); ++access) {
      const std::string series = fmt::format(R"({{{},kind="{}"}})", labels, query::Meter::kAccesses[access]);
      statements.sample("sibila_table_statements_total" + series, latencies[access].count);
      seconds.sample("sibila_table_statement_seconds_total" + series,
                     std::chrono::duration<double>(latencies[access].total).count());
    }
  }
  page.describe("sibila_table_statements_total", "counter",
                "Those that this node has coordinated on a table.");
  page.text += statements.text;
  page.describe("sibila_table_statement_seconds_total", "counter", "The time that they took.");
  page.text += seconds.text;
}

void add_views(MetricsText& page, views::Keeper& keeper) {
  const views::Progress::Backlog backlog = keeper.progress().whole_backlog();
  const auto is_building = [](const views::KeptView& view) { return !view.table->view.value().is_built; };
  page.single("sibila_view_pending_writes", backlog.notes, "Writes whose views have yet to be refreshed.");
  page.single("sibila_view_lag_milliseconds", backlog.lag.count(), "How long the oldest of them has waited.");
  page.single("sibila_views_building", std::ranges::count_if(keeper.plans()->all(), is_building),
              "Views that refuse reads until they are whole.");
}

void add_cluster(MetricsText& page, const cluster::Status& status, const Bytes& self,
                 std::int64_t started_at) {
  const cluster::Members members = status.view->active();
  const auto is_down = [&](const cluster::Member* member) {
    return member->id() != self && !status.is_up(*member);
  };
  const auto own = status.peers.find(self);
  page.single("sibila_nodes", members.size(), "Members of the cluster.");
  page.single("sibila_nodes_down", std::ranges::count_if(members, is_down),
              "Those that this node cannot reach.");
  page.single("sibila_hint_bytes", own != status.peers.end() ? own->second.last_ping.hint_bytes() : 0,
              "Writes kept for other nodes.");
  // A node without peers has nothing to repair, and nor has a new cluster. Neither should set off an alert.
  std::int64_t repaired_at = status.view->state.whole_round().started_at();
  if (repaired_at == 0) repaired_at = started_at;
  if (members.size() == 1) repaired_at = std::time(nullptr);
  page.single(
      "sibila_last_whole_repair_timestamp_seconds", repaired_at,
      "When the last repair of all members began. Before the first, this node's start; without peers, now.");
}

}  // namespace

std::string metrics_page(node::Node* node, const Server* server) {
  MetricsText page;
  add_process(page);
  page.single("sibila_ready", node != nullptr && !node->is_stranded() ? 1 : 0, "1 while /ready gives 200.");
  if (node == nullptr) return page.text;
  page.single("sibila_connections", server->connection_count(), "Of clients and of other nodes.");
  page.single("sibila_traffic_bytes", node->budget().used(), "Memory of requests and results.");
  add_statements(page, node->meter());
  add_storage(page, *node);
  add_tables(page, *node);
  add_views(page, node->keeper());
  add_cluster(page, *node->status(), node->replica().identity().host_id, node->started_at());
  return page.text;
}

}  // namespace sibila::server
