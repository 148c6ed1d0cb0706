#include "base/random.h"
#include "commands.h"
#include "ring/consistency.h"
#include "tools/bench/load.h"

namespace sibila::app {
namespace {

struct BenchArguments {
  Target target;
  std::vector<std::string> workloads{"ingest", "latest"};
  tools::Dataset data;
  std::optional<std::uint64_t> rows;
  std::optional<std::uint64_t> operations;
  std::optional<double> seconds;
  std::optional<double> rate;
  std::optional<std::size_t> in_flight;
  std::optional<std::size_t> threads;
  std::size_t connections = 1;
  std::string consistency = "LOCAL_QUORUM";
  std::string sync = "always";
  bool json = false;
};

void print_measurement(std::string_view workload, const tools::Measurement& run, bool json) {
  const double rate = static_cast<double>(run.operations) / run.seconds;
  if (json) {
    fmt::print(R"({{"workload": "{}", "operations": {}, "rows_read": {}, "seconds": {:.6f}, )"
               R"("per_second": {:.2f}, "own_cpu_seconds": {:.6f}, "p50_ms": {:.4f}, "p95_ms": {:.4f}, )"
               R"("p99_ms": {:.4f}, "p999_ms": {:.4f}, "max_ms": {:.4f}}})"
               "\n",
               workload, run.operations, run.rows_read, run.seconds, rate, run.cpu_seconds, run.p50, run.p95,
               run.p99, run.p999, run.max);
  } else {
    fmt::print("{}: {} operations in {:.2f} s, {:.0f} a second; {} rows read; {:.2f} s of own CPU\n",
               workload, run.operations, run.seconds, rate, run.rows_read, run.cpu_seconds);
    fmt::print("  latency in ms: p50 {:.2f}  p95 {:.2f}  p99 {:.2f}  p99.9 {:.2f}  max {:.2f}\n", run.p50,
               run.p95, run.p99, run.p999, run.max);
  }
  std::fflush(stdout);
}

const tools::WorkloadKind& workload_named(const std::string& name) {
  return *std::ranges::find(tools::workload_kinds(), name, &tools::WorkloadKind::name);
}

tools::Load load_for(const tools::WorkloadKind& kind, const BenchArguments& arguments) {
  const std::uint64_t by_default = arguments.seconds ? UINT64_MAX : kind.operations(arguments.data);
  return {.operations = kind.fills ? by_default : arguments.operations.value_or(by_default),
          .seconds = arguments.seconds,
          .in_flight = arguments.in_flight.value_or(kind.in_flight),
          .rate = arguments.rate,
          .threads = arguments.threads};
}

Result<std::vector<Session>> open_sessions(BenchArguments& arguments) {
  if (arguments.connections > 1 && !arguments.target.name().starts_with("cql://"))
    return invalid("--connections needs a cql:// target");
  arguments.target.options().consistency = *ring::parse_consistency(arguments.consistency);
  arguments.target.options().sync = arguments.sync == "always";
  std::size_t in_flight = arguments.threads.value_or(0);
  for (const std::string& name : arguments.workloads)
    in_flight = std::max(in_flight, load_for(workload_named(name), arguments).in_flight);
  std::vector<Session> sessions;
  while (sessions.size() < arguments.connections)
    sessions.push_back(TRY(arguments.target.connect((in_flight - 1) / arguments.connections + 1)));
  return sessions;
}

Result<> run_bench(BenchArguments& arguments) {
  std::vector<Session> sessions = TRY(open_sessions(arguments));
  for (const std::string& name : arguments.workloads) {
    const tools::WorkloadKind& kind = workload_named(name);
    arguments.data.rows = arguments.rows.value_or(kind.rows);
    arguments.data.seed = system_random().next();
    const tools::Measurement run =
        TRY(tools::run_load(sessions, kind, arguments.data, load_for(kind, arguments)));
    if (kind.fills && arguments.seconds) arguments.rows = run.operations;
    print_measurement(name, run, arguments.json);
  }
  return {};
}

void define_bench_load(CLI::App& command, BenchArguments& arguments) {
  command.option_defaults()->group("Load");
  command
      .add_option("-n,--operations", arguments.operations,
                  "Of each workload but ingest and *-write, which have --rows")
      ->check(CLI::Range(1, 1'000'000'000));
  command.add_option("--seconds", arguments.seconds, "Run each workload for this long")
      ->check(CLI::Range(0.001, 1e6));
  command
      .add_option("--rate", arguments.rate,
                  "Operations a second. Latency then counts from when each was due; without it, the server "
                  "is kept saturated")
      ->check(CLI::Range(0.001, 1e7));
  command
      .add_option("--in-flight", arguments.in_flight,
                  "Over all connections: 128; 16 for blobs, 8 for scan, 4 for backfill, 1 for cycle, count "
                  "and average")
      ->check(CLI::Range(1, 30'000));
  command.add_option("--connections", arguments.connections, "To each node")->check(CLI::Range(1, 1000));
  command
      .add_option("--threads", arguments.threads,
                  "So many threads share the session, and each waits for one statement at a time")
      ->check(CLI::Range(1, 1000))
      ->excludes("--rate", "--in-flight");
  command.add_option("--consistency", arguments.consistency)->check([](const std::string& name) {
    const std::optional<Consistency> level = ring::parse_consistency(name);
    return level && !ring::is_serial(*level) ? "" : name + " is no level such as ONE, QUORUM or ALL";
  });
  command.add_option("--sync", arguments.sync, "For a data folder, as in `sibila serve`")
      ->check(CLI::IsMember({"always", "periodic"}));
}

void define_bench_data(CLI::App& command, BenchArguments& arguments) {
  tools::Dataset& data = arguments.data;
  command.option_defaults()->group("Data");
  command
      .add_option("--rows", arguments.rows,
                  "Writes that ingest and *-write make, and reads expect: a million, or 1,000 blobs")
      ->check(CLI::Range(1, 1'000'000'000));
  command.add_option("--first-row", data.first_row, "To carry on after an earlier ingest")
      ->check(CLI::Range(0, 1'000'000'000));
  command.add_option("--stations", data.stations, "Or channels, profiles or carts")
      ->check(CLI::Range(1, 10'000'000));
  command.add_option("--readings-per-day", data.readings_per_day, "The rows of a partition")
      ->check(CLI::Range(1, 86'400));
  command.add_option("--readings", data.readings_name, "The name of their table, or of a view to read")
      ->capture_default_str();
  command.add_option("--tables", data.tables, "The stations are dealt out among them")
      ->check(CLI::Range(1, 10'000));
  command.add_option("--ttl", data.ttl_seconds, "Of readings, in seconds; 0 for none")
      ->check(CLI::Range(0, 630'720'000));
  command.add_option("--keyspace", data.keyspace, "Made if absent, and left in place");
  command.add_option("--replication-factor", data.replication_factor, "Of a keyspace that it makes")
      ->check(CLI::Range(1, 100));
  command.add_option("--gc-grace", data.gc_grace_seconds, "Of tables that it makes, in seconds")
      ->check(CLI::Range(0, 630'720'000));
}

}  // namespace

Action define_bench(CLI::App& command) {
  const auto arguments = std::make_shared<BenchArguments>();
  arguments->target.define(command);
  arguments->target.allow_new_database();
  std::vector<std::string> names;
  std::string footer = "Workloads (those that read need an ingest or their *-write first):\n";
  for (const tools::WorkloadKind& kind : tools::workload_kinds()) {
    names.emplace_back(kind.name);
    footer += fmt::format("  {:<16}{}\n", kind.name, kind.summary);
  }
  command.footer(footer + R"(
Examples:
  sibila bench cql://127.0.0.1 -w ingest,latest,point,slice --rows 2000000
  sibila bench cql://127.0.0.1 -w point --rows 2000000 --rate 10000 --seconds 30
  sibila bench cql://127.0.0.1 -w counter --replication-factor 3 --consistency QUORUM --keyspace three
  sibila bench cql://127.0.0.1 -w profiles-write,profiles-read --stations 100000 --rows 400000
  sibila bench ./scratch -w ingest,scan --sync periodic
  sibila bench ./scratch -w point --threads 2)");
  command.option_defaults()->always_capture_default();
  command.add_option("-w,--workload", arguments->workloads, "Run in turn; see below")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(names).description(""));
  command.add_flag("--json", arguments->json, "Print a JSON object for each workload");
  define_bench_load(command, *arguments);
  define_bench_data(command, *arguments);
  return [arguments] { return run_bench(*arguments); };
}

}  // namespace sibila::app
