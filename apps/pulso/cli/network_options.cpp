#include "cli/commands.h"

namespace pulso::cli {
namespace {

void define_range(CLI::App& command, const std::string& flag, const std::string& variable, Range& range) {
  const auto set = [&range, flag](const std::pair<double, double>& ends) {
    if (!(ends.first < ends.second) || !std::isfinite(ends.second - ends.first))
      throw CLI::ValidationError(flag, "give the lower end first, as in -30,50");
    range = {ends.first, ends.second};
  };
  command.add_option_function<std::pair<double, double>>(flag, set, "The values that are believed")
      ->delimiter(',')
      ->option_text(fmt::format("MIN,MAX [{},{}]", range.low, range.high))
      ->envname(variable)
      ->group("Readings");
}

sibila::TlsOptions& tls_of(sibila::Options& options) {
  return options.tls ? *options.tls : options.tls.emplace();
}

}  // namespace

CLI::Option* define_network(CLI::App& command, api::NetworkSettings& settings) {
  // Cassandra refuses a TTL that ends after January 2038.
  constexpr int kLongestRetention = 3650;
  command
      .add_option_function<int>(
          "--retention-days", [&settings](int days) { settings.retention.span = std::chrono::days(days); },
          "How long a reading is kept, from its own time; 0 for ever")
      ->check(CLI::Range(0, kLongestRetention))
      ->default_str("30")
      ->envname("PULSO_RETENTION_DAYS")
      ->group("Readings");
  define_range(command, "--temperature-range", "PULSO_TEMPERATURE_RANGE",
               settings.limits[Measure::kTemperature]);
  define_range(command, "--humidity-range", "PULSO_HUMIDITY_RANGE", settings.limits[Measure::kHumidity]);

  store::DatabaseSettings& database = settings.database;
  sibila::Options& options = database.options;
  options.memory = 64 << 20;
  options.timeout = std::chrono::seconds(10);
  const auto add = [&](const char* flag, const char* variable, std::string& target, const char* help) {
    return command.add_option(flag, target, help)
        ->capture_default_str()
        ->envname(variable)
        ->group("Database");
  };
  CLI::Option* target = add("--db", "PULSO_DB", database.target,
                            "A data folder, :memory:, cql://HOST[:PORT] or an Astra bundle");
  add("--keyspace", "PULSO_KEYSPACE", database.keyspace, "Made if absent");
  add("--replication", "PULSO_REPLICATION", database.replication,
      "For a new keyspace: copies in each data centre, or a CQL map. Default: 3, or fewer if the nodes are");
  add("--db-username", "PULSO_DB_USERNAME", options.username, "");
  add("--db-password", "PULSO_DB_PASSWORD", options.password, "");
  add("--db-local-dc", "PULSO_DB_LOCAL_DC", options.local_datacenter,
      "Default: that of the first node reached");
  command
      .add_flag_callback(
          "--db-tls", [&options] { tls_of(options); }, "Use TLS; the --db-tls-* options imply it")
      ->envname("PULSO_DB_TLS")
      ->group("Database");
  const auto add_file = [&](const char* flag, const char* variable, std::string sibila::TlsOptions::* member,
                            const char* help) {
    command
        .add_option_function<std::string>(
            flag, [&options, member](const std::string& path) { tls_of(options).*member = path; }, help)
        ->envname(variable)
        ->group("Database");
  };
  add_file("--db-tls-ca", "PULSO_DB_TLS_CA", &sibila::TlsOptions::ca_file,
           "PEM file of the authorities to trust");
  add_file("--db-tls-cert", "PULSO_DB_TLS_CERT", &sibila::TlsOptions::certificate_file,
           "PEM file of the client's certificate");
  add_file("--db-tls-key", "PULSO_DB_TLS_KEY", &sibila::TlsOptions::key_file, "PEM file of its key");
  command.add_option("--memory", options.memory, "For a data folder's caches and write buffers")
      ->transform(CLI::AsSizeValue(false))
      ->default_str("64M")
      ->group("Database");
  return target;
}

}  // namespace pulso::cli
