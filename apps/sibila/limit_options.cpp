#include "limit_options.h"

namespace sibila::app {
namespace {

void add_size(CLI::App& command, const char* flag, std::size_t& bytes, const char* help) {
  // A negative size comes out of the transform as a huge one.
  const CLI::Range sensible(std::size_t{0}, std::size_t{1} << 40);
  command.add_option(flag, bytes, help)
      ->transform(CLI::AsSizeValue(false))
      ->check(sensible.description(""))
      ->default_str(fmt::format("{}K", bytes >> 10));
}

void add_timeout(CLI::App& command, const char* flag, std::chrono::milliseconds& timeout, const char* help) {
  constexpr unsigned kHourInMs = 3'600'000;
  command
      .add_option_function<unsigned>(
          flag, [&timeout](unsigned ms) { timeout = std::chrono::milliseconds(ms); }, help)
      ->check(CLI::Range(1U, kHourInMs))
      ->default_str(std::to_string(timeout.count()));
}

}  // namespace

void define_limit_options(CLI::App& command, node::Settings& settings) {
  command.option_defaults()->group("Limits");
  query::BatchLimits& batches = settings.batch_limits;
  add_size(command, "--batch-warn-size", batches.warn_bytes,
           "A larger batch of several partitions gets a warning");
  add_size(command, "--batch-fail-size", batches.fail_bytes,
           "A larger batch of several partitions is refused");
  command.add_option("--batch-warn-partitions", batches.warn_partitions,
                     "An unlogged batch of more partitions gets a warning");
  cluster::Timeouts& timeouts = settings.cluster.timeouts;
  add_timeout(command, "--write-timeout-ms", timeouts.write,
              "In a cluster, how long a write awaits replicas");
  add_timeout(command, "--read-timeout-ms", timeouts.read, "In a cluster, how long a read awaits replicas");
  add_timeout(command, "--serial-timeout-ms", timeouts.serial,
              "In a cluster, how long a conditional write or a SERIAL read keeps trying");
  add_timeout(command, "--schema-timeout-ms", timeouts.schema,
              "In a cluster, how long a change of schema or of members keeps trying");
}

}  // namespace sibila::app
