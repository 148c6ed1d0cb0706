#include "commands.h"
#include "tools/bench/load.h"

namespace sibila::app {
namespace {

struct BenchArguments {
  Target target;
  std::vector<std::string> workloads{"ingest", "latest"};
  tools::Workload::Data data;
  std::uint64_t reads = 1'000'000;
  std::size_t in_flight = 128;
  bool json = false;
};

void print_measurement(const std::string& workload, const tools::Measurement& run, bool json) {
  const double rate = static_cast<double>(run.operations) / run.seconds;
  if (json) {
    fmt::print(
        R"({{"workload": "{}", "operations": {}, "seconds": {:.3f}, "per_second": {:.0f}, "p50_ms": {:.3f}, )"
        R"("p95_ms": {:.3f}, "p99_ms": {:.3f}, "p999_ms": {:.3f}, "max_ms": {:.3f}}})"
        "\n",
        workload, run.operations, run.seconds, rate, run.p50, run.p95, run.p99, run.p999, run.max);
    return;
  }
  fmt::print("{}: {} operations in {:.2f} s, {:.0f} a second\n", workload, run.operations, run.seconds, rate);
  fmt::print("  latency in ms: p50 {:.2f}  p95 {:.2f}  p99 {:.2f}  p99.9 {:.2f}  max {:.2f}\n", run.p50,
             run.p95, run.p99, run.p999, run.max);
}

Result<> run_bench(const BenchArguments& arguments) {
  // A callback starts the next operation while its own still counts as in flight.
  Session session = TRY(arguments.target.connect(2 * arguments.in_flight));
  for (const std::string& name : arguments.workloads) {
    const bool ingests = name == "ingest";
    const auto workload =
        TRY((ingests ? tools::ingest_workload : tools::latest_workload)(session, arguments.data));
    const std::uint64_t count = ingests ? arguments.data.rows : arguments.reads;
    print_measurement(name, TRY(tools::run_load(session, *workload, count, arguments.in_flight)),
                      arguments.json);
  }
  return {};
}

}  // namespace

Action define_bench(CLI::App& command) {
  const auto arguments = std::make_shared<BenchArguments>();
  const CLI::Range count(1, 1'000'000'000);
  arguments->target.define(command);
  command.option_defaults()->always_capture_default();
  command
      .add_option("-w,--workload", arguments->workloads,
                  "ingest inserts readings; latest reads a partition's newest")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember({"ingest", "latest"}));
  command.add_option("--rows", arguments->data.rows, "Rows that ingest writes and latest expects")
      ->check(count);
  command.add_option("--first-row", arguments->data.first_row, "To carry on after an earlier ingest")
      ->check(CLI::Range(0, 1'000'000'000));
  command.add_option("--stations", arguments->data.stations)->check(count);
  command.add_option("--reads", arguments->reads, "Operations of latest")->check(count);
  command.add_option("--in-flight", arguments->in_flight)->check(CLI::Range(1, 30'000));
  command.add_option("--keyspace", arguments->data.keyspace, "Made if absent, and left in place");
  command.add_flag("--json", arguments->json, "Print a JSON object for each workload");
  command.footer(R"(Examples:
  sibila bench cql://127.0.0.1
  sibila bench :memory: --workload ingest --rows 100000 --json)");
  return [arguments] { return run_bench(*arguments); };
}

}  // namespace sibila::app
