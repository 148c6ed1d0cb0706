#include "tools/copy/copy.h"

#include <iostream>

#include "base/text.h"
#include "commands.h"

namespace sibila::app {
namespace {

struct CopySide {
  Target target;
  std::string keyspace;
  std::optional<Consistency> consistency;

  void define(CLI::App& command, const std::string& side) {
    target.define_side(command, side);
    add_consistency(command, "--" + to_lower(side) + "-consistency", consistency)
        ->group("Connection to " + side);
  }

  /// Its errors say which side they are of.
  Result<Session> connect(std::string_view side) {
    // Few enough that a server which is slow at them does not time them out.
    constexpr std::size_t kMostInFlight = 256;
    const std::string in_name = target.take_keyspace();
    if (keyspace.empty()) keyspace = in_name;
    Result<Session> session = target.connect(kMostInFlight);
    if (!session) return fail(session.error().code, "{}: {}", side, session.error().message);
    return session;
  }

  tools::copy::Side on(Session& session) const { return {session, keyspace, consistency, target.timeout()}; }
};

struct CopyArguments {
  CopySide from;
  CopySide to;
  tools::copy::Settings settings;
  bool verifies = false;
};

Result<> run_copy(CopyArguments& arguments) {
  auto& [from, to, settings, verifies] = arguments;
  if (!verifies) to.target.allow_new_database();
  Session source = TRY(from.connect("FROM"));
  if (from.keyspace.empty()) from.keyspace = source.keyspace();
  if (from.keyspace.empty()) return invalid("Name the keyspace: cql://HOST/KEYSPACE, or --keyspace");
  // A folder can be opened only once.
  std::error_code absent;
  const bool is_one_folder = std::filesystem::is_directory(to.target.name(), absent) &&
                             std::filesystem::equivalent(from.target.name(), to.target.name(), absent);
  std::optional<Session> other;
  if (!is_one_folder) other = TRY(to.connect("TO"));
  if (to.keyspace.empty()) to.keyspace = from.keyspace;
  if (settings.state_file.empty()) settings.state_file = "sibila-copy-" + to.keyspace + ".state";
  const auto run = verifies ? tools::copy::verify_keyspace : tools::copy::copy_keyspace;
  return run(from.on(source), to.on(other ? *other : source), settings, std::cout);
}

std::string check_replication(const std::string& text) {
  const bool is_map = trim(text).starts_with('{') && trim(text).ends_with('}');
  return is_map || parse_integer<int>(text).value_or(0) > 0 ? "" : "give a number of copies, or a CQL map";
}

}  // namespace

Action define_copy(CLI::App& command) {
  const auto arguments = std::make_shared<CopyArguments>();
  tools::copy::Settings& settings = arguments->settings;
  command.add_option("-k,--keyspace", arguments->from.keyspace, "The keyspace to copy, in place of FROM's");
  command.add_option("--to-keyspace", arguments->to.keyspace, "Its name in TO. Default: the same");
  command.add_option("-t,--table", settings.tables, "Only these tables")
      ->delimiter(',')
      ->allow_extra_args(false);
  command
      .add_option("--replication", settings.replication,
                  "For a new keyspace: copies in each data centre, or a CQL map. Default: the source's")
      ->check(check_replication);
  command.add_option("-j,--jobs", settings.jobs, "Token ranges under way at once")
      ->check(CLI::Range(std::size_t{1}, tools::copy::kRangesInTable))
      ->capture_default_str();
  command.add_option("--state", settings.state_file,
                     "The file from which an interrupted copy resumes. Default: sibila-copy-KEYSPACE.state");
  command.add_flag("--guess-element-times", settings.guesses_element_times,
                   "Before Cassandra 5.0: elements of collections take their row's write time and TTL");
  command.add_flag("--guess-key-ttls", settings.guesses_key_ttls,
                   "Rows with only a key take the table's default TTL, which spares many reads");
  CLI::Option* verify = command.add_flag("--verify", arguments->verifies,
                                         "Copy nothing: compare the sides, and fail if they differ");
  command.add_option("--ttl-tolerance", settings.ttl_tolerance_seconds, "Seconds by which TTLs may differ")
      ->check(CLI::NonNegativeNumber.description(""))
      ->capture_default_str()
      ->needs(verify);
  arguments->from.define(command, "FROM");
  arguments->to.define(command, "TO");
  command.get_option("FROM")->check(Target::check_exists);
  command.footer(R"(Examples:
  sibila copy cql://cassandra.example.com/shop cql://127.0.0.1 --replication 1
  sibila copy cql://cassandra.example.com/shop cql://127.0.0.1 --verify
  sibila copy cql://127.0.0.1/shop cql://127.0.0.1/shop_test --table orders,products
  sibila copy ./data secure-connect-shop.zip --keyspace shop --to-username token)");
  return [arguments] { return run_copy(*arguments); };
}

}  // namespace sibila::app
