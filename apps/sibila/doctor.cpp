#include "tools/doctor/doctor.h"

#include <iostream>

#include "commands.h"
#include "streams.h"

namespace sibila::app {
namespace {

struct DoctorArguments {
  Target target;
  tools::doctor::Settings settings;
  std::string format = "text";
};

Result<> run_doctor(const DoctorArguments& arguments) {
  const Target& target = arguments.target;
  Session session = TRY(target.connect());
  const tools::doctor::Report report = TRY(tools::doctor::examine(
      session, std::bind_front(&Target::connect_to_member, &target), arguments.settings));
  std::cout << (arguments.format == "json" ? report.to_json() : report.to_text());
  TRY(flush_output());
  if (std::ranges::count(report.findings, check::Severity::kError, &tools::doctor::Finding::severity) > 0)
    return invalid("The doctor found errors");
  return {};
}

}  // namespace

Action define_doctor(CLI::App& command) {
  const auto arguments = std::make_shared<DoctorArguments>();
  tools::doctor::Settings& settings = arguments->settings;
  arguments->target.define(command);
  command.get_option("TARGET")->check(Target::check_exists);
  command.add_option("--table", settings.table, "Only this one: NAME or KEYSPACE.NAME");
  command.add_option("--max-rows", settings.max_rows, "The ceiling of a partition, in rows")
      ->check(CLI::PositiveNumber.description(""))
      ->capture_default_str();
  command.add_option("--max-size", settings.max_bytes, "And in size")
      ->transform(CLI::AsSizeValue(true).description("SIZE"))
      ->check(CLI::PositiveNumber.description(""))
      ->default_str("100MB");
  command.add_option("--max-rate", settings.max_rate, "And in requests a second")
      ->check(CLI::PositiveNumber.description(""))
      ->capture_default_str();
  command.add_option("--sample", settings.sample_rows, "The most rows to read of each table; 0 reads all")
      ->check(CLI::NonNegativeNumber.description(""))
      ->capture_default_str();
  command.add_option("--top", settings.top, "The length of each list")
      ->check(CLI::Range(1, 1000))
      ->capture_default_str();
  command.add_option("--format", arguments->format)
      ->check(CLI::IsMember({"text", "json"}))
      ->capture_default_str();
  command.footer(R"(Examples:
  sibila doctor cql://127.0.0.1/shop
  sibila doctor data --table shop.views_by_day --sample 0 --max-size 10MB)");
  return [arguments] { return run_doctor(*arguments); };
}

}  // namespace sibila::app
