#include "check/check.h"

#include <iostream>

#include "commands.h"
#include "ring/consistency.h"
#include "streams.h"
#include "tools/display.h"

namespace sibila::app {
namespace {

struct CheckArguments {
  std::vector<std::string> files;
  std::string format = "text";
  std::vector<std::string> ignored;
  bool is_strict = false;
  std::string read_level;
  std::string write_level;
  std::string replication;
};

CLI::Validator level_for(bool is_read) {
  return {[is_read](const std::string& name) -> std::string {
            const std::optional<Consistency> level = ring::parse_consistency(name);
            if (level && (is_read ? *level != Consistency::kAny : !ring::is_serial(*level))) return "";
            return fmt::format("{} is no level for {}; some are ONE, QUORUM, LOCAL_QUORUM and ALL", name,
                               is_read ? "reads" : "writes");
          },
          "LEVEL"};
}

check::Settings settings_of(const CheckArguments& arguments) {
  check::Settings settings;
  for (const std::string& name : arguments.ignored) settings.ignored.push_back(*check::find_rule(name));
  if (!arguments.replication.empty()) settings.replication = *check::parse_replication(arguments.replication);
  if (!(arguments.read_level + arguments.write_level + arguments.replication).empty()) {
    const check::Settings::Levels usual;
    settings.levels = {ring::parse_consistency(arguments.read_level).value_or(usual.read),
                       ring::parse_consistency(arguments.write_level).value_or(usual.write)};
  }
  return settings;
}

Result<> run_check(const CheckArguments& arguments) {
  std::vector<check::Source> sources;
  for (const std::string& file : arguments.files) {
    const Input input = TRY(read_input(file));
    sources.push_back(TRY(check::Source::decode(input.name, input.bytes)));
  }
  const check::Report report = check::check(sources, settings_of(arguments));
  std::cout << (arguments.format == "json" ? report.to_json() : tools::printable(report.to_text(), true));
  TRY(flush_output());
  if (report.count(check::Severity::kError) > 0) return invalid("The check found errors");
  if (arguments.is_strict && report.count(check::Severity::kWarning) > 0)
    return invalid("The check found warnings, which --strict forbids");
  return {};
}

}  // namespace

Action define_check(CLI::App& command) {
  const auto arguments = std::make_shared<CheckArguments>();
  command.add_option("FILE", arguments->files,
                     "Schemas, migrations and queries, in order; - is standard input");
  command.add_option("--format", arguments->format)
      ->check(CLI::IsMember({"text", "json"}))
      ->capture_default_str();
  command.add_flag("--strict", arguments->is_strict, "Fail on a warning too");
  const auto rules = check::rule_names();
  command.add_option("--ignore", arguments->ignored, "Rules to leave out, with commas between")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(std::vector<std::string>(rules.begin(), rules.end())).description("RULE"));
  const std::string group = "Consistency: any of these asks whether reads + writes > copies";
  command.add_option("--read", arguments->read_level, "Default: LOCAL_QUORUM")
      ->check(level_for(true))
      ->group(group);
  command.add_option("--write", arguments->write_level, "Default: LOCAL_QUORUM")
      ->check(level_for(false))
      ->group(group);
  command
      .add_option("--replication", arguments->replication, "3, or lima=3,cusco=2. Default: each keyspace's")
      ->check([](const std::string& text) {
        const Result<schema::Replication> replication = check::parse_replication(text);
        return replication ? "" : replication.error().message;
      })
      ->group(group);
  command.callback([arguments] {
    if (arguments->files.empty() && arguments->replication.empty()) throw CLI::RequiredError("FILE");
  });
  command.footer(R"(Examples:
  sibila check schema.cql queries.cql
  sibila shell cql://127.0.0.1 -e 'DESCRIBE SCHEMA' | sibila check -
  sibila check --replication 3 --read ONE --write QUORUM

To silence a finding, write above its statement:  -- sibila: ignore RULE)");
  return [arguments] { return run_check(*arguments); };
}

}  // namespace sibila::app
