#include "design/design.h"

#include <iostream>

#include "commands.h"
#include "design/interview.h"
#include "design/output/output.h"
#include "streams.h"
#include "tools/display.h"

namespace sibila::app {
namespace {

struct DesignArguments {
  std::vector<std::string> files;
  bool asks = false;
  bool is_strict = false;
  std::string format = "cql";
  std::optional<std::string> report;
  std::uint64_t most_rows = static_cast<std::uint64_t>(design::Limits().rows);
  std::uint64_t most_bytes = static_cast<std::uint64_t>(design::Limits().bytes);
};

Result<> write_design_report(const DesignArguments& arguments, const design::Design& made) {
  for (const std::string& file : arguments.files) {
    std::error_code ignored;
    if (std::filesystem::equivalent(file, *arguments.report, ignored))
      return invalid("The report would overwrite {}, which is input", file);
  }
  return write_file(*arguments.report, design::to_html(made));
}

Result<> run_design(const DesignArguments& arguments) {
  std::vector<design::InputFile> files;
  if (arguments.asks) files.push_back(TRY(design::interview(std::cin, std::cerr)));
  for (const std::string& file : arguments.files) {
    Input input = TRY(read_input(file));
    files.push_back({std::move(input.name), std::move(input.bytes)});
  }
  const auto print = [](const design::Finding& finding) {
    for (const std::string& line : design::describe_finding(finding))
      std::cerr << tools::printable(line) << '\n';
  };
  std::vector<design::Finding> unhandled;
  auto outcome = design::make_design(
      files, {static_cast<double>(arguments.most_rows), static_cast<double>(arguments.most_bytes)},
      unhandled);
  std::ranges::for_each(unhandled, print);
  const auto made = TRY(std::move(outcome));
  if (arguments.report) TRY(write_design_report(arguments, *made));
  std::cout << (arguments.format == "json" ? design::to_json(*made) : design::to_cql(*made));
  TRY(flush_output());

  std::size_t open = 0;
  for (const design::Finding& finding : made->findings) {
    if (finding.kind == design::Finding::Kind::kNote) continue;
    ++open;
    print(finding);
  }
  if (arguments.is_strict && open > 0)
    return invalid("--strict allows only notes, and found {}",
                   design::counted(static_cast<double>(open), "other finding"));
  return {};
}

}  // namespace

Action define_design(CLI::App& command) {
  const auto arguments = std::make_shared<DesignArguments>();
  CLI::Option_group* input = command.add_option_group("Input");
  input->add_option("FILE", arguments->files,
                    "PostgreSQL's tables, queries and writes; - for standard input");
  input->add_flag("--ask", arguments->asks, "Answer five questions, in place of SQL");
  input->require_option(1);
  command.add_option("--format", arguments->format)
      ->check(CLI::IsMember({"cql", "json"}))
      ->capture_default_str();
  command.add_option("--report", arguments->report, "Also write the design as one web page")
      ->type_name("FILE.html");
  command.add_option("--max-partition-rows", arguments->most_rows)
      ->check(CLI::PositiveNumber.description(""))
      ->capture_default_str();
  command.add_option("--max-partition-size", arguments->most_bytes)
      ->transform(CLI::AsSizeValue(true).description(""))
      ->check(CLI::PositiveNumber.description(""))
      ->type_name("SIZE")
      ->default_str("100MB");
  command.add_flag("--strict", arguments->is_strict,
                   "Fail on a refused query, unhandled SQL or a missing volume");
  command.footer(R"(Comments above a statement say what SQL cannot:
  -- rows: 2000 per category_id     -- rate: 50/day per user_id     -- keep: 30 days
  -- name: orders_by_customer       -- bucket: 1 day in America/Lima

Examples:
  sibila design examples/shop/model.sql > shop.cql
  pg_dump --schema-only shop | sibila design - queries.sql --report shop.html
  sibila design --ask)");
  return [arguments] { return run_design(*arguments); };
}

}  // namespace sibila::app
