#include "design/design.h"

#include <iostream>

#include "commands.h"
#include "design/dump/load.h"
#include "design/interview.h"
#include "design/output/migration.h"
#include "design/output/output.h"
#include "streams.h"
#include "tools/display.h"

namespace sibila::app {
namespace {

struct DesignArguments {
  std::vector<std::string> files;
  bool asks = false;
  bool has_views = false;
  bool is_strict = false;
  std::string format = "cql";
  std::optional<std::string> report;
  std::optional<std::string> earlier;
  Target target;
  std::string keyspace;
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

void print_finding(const design::Finding& finding) {
  for (const std::string& line : design::describe_finding(finding))
    std::cerr << tools::printable(line) << '\n';
}

void print_warnings(const design::Names& warnings) {
  for (const std::string& warning : warnings) std::cerr << "warning: " << tools::printable(warning) << '\n';
}

Result<design::Inputs> read_design_inputs(const DesignArguments& arguments) {
  design::Inputs inputs;
  if (arguments.asks) inputs.files.push_back(TRY(design::interview(std::cin, std::cerr)));
  for (const std::string& file : arguments.files) {
    if (arguments.has_views) {
      TRY(design::add_input(file, inputs));
    } else {
      Input input = TRY(read_input(file));
      inputs.files.push_back({std::move(input.name), std::move(input.bytes)});
    }
  }
  return inputs;
}

Result<> print_design(const DesignArguments& arguments, const design::Design& made) {
  if (arguments.earlier) {
    Input earlier = TRY(read_input(*arguments.earlier));
    const design::Migration migration =
        TRY(design::plan_migration({std::move(earlier.name), std::move(earlier.bytes)}, made));
    std::cout << migration.cql;
    print_warnings(migration.warnings);
  } else {
    std::cout << (arguments.format == "json" ? design::to_json(made) : design::to_cql(made));
  }
  return flush_output();
}

Result<> load_design(DesignArguments& arguments, const design::Design& made, std::span<design::Dump> dumps) {
  if (dumps.empty()) print_warnings({"No file starts as pg_dump's do, so there are no rows to load."});
  print_warnings(TRY(design::check_dumps(made, dumps)));
  arguments.target.allow_new_database();
  Session session = TRY(arguments.target.connect());
  return design::load(made, dumps, session, arguments.keyspace, std::cerr);
}

Result<> run_design(DesignArguments& arguments, bool loads) {
  const std::string keyspace_in_target = arguments.target.take_keyspace();
  if (arguments.keyspace.empty()) arguments.keyspace = keyspace_in_target;
  if (loads && arguments.keyspace.empty())
    return invalid("Name the keyspace: cql://HOST/KEYSPACE, or --keyspace");

  design::Inputs inputs = TRY(read_design_inputs(arguments));
  const design::Limits limits{static_cast<double>(arguments.most_rows),
                              static_cast<double>(arguments.most_bytes)};
  std::vector<design::Finding> unhandled;
  auto outcome = design::make_design(inputs.files, {limits, arguments.has_views}, unhandled);
  std::ranges::for_each(unhandled, print_finding);
  const auto made = TRY(std::move(outcome));
  if (arguments.report) TRY(write_design_report(arguments, *made));
  TRY(print_design(arguments, *made));

  std::size_t open = 0;
  for (const design::Finding& finding : made->findings) {
    if (finding.kind == design::Finding::Kind::kNote) continue;
    ++open;
    print_finding(finding);
  }
  if (arguments.is_strict && open > 0)
    return invalid("--strict allows only notes, and found {}",
                   design::counted(static_cast<double>(open), "other finding"));
  return loads ? load_design(arguments, *made, inputs.dumps) : Result<>();
}

}  // namespace

Action define_design(CLI::App& command) {
  const auto arguments = std::make_shared<DesignArguments>();
  CLI::Option_group* input = command.add_option_group("Input");
  input->add_option("FILE", arguments->files,
                    "PostgreSQL's tables, queries and writes; - for standard input");
  input->add_flag("--ask", arguments->asks, "Answer five questions, in place of SQL");
  input->require_option(1);
  CLI::Option* views =
      command.add_flag("--views", arguments->has_views,
                       "A table for each source table, and materialized views that Sibila keeps");
  CLI::Option* format = command.add_option("--format", arguments->format)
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
  CLI::Option* load =
      arguments->target
          .define_option(command, "--load",
                         "Also create the design there, with the rows of the dumps among the input")
          ->needs(views);
  command.add_option("-k,--keyspace", arguments->keyspace, "The keyspace to load, in place of TARGET's")
      ->needs(load);
  command
      .add_option("--from", arguments->earlier,
                  "Print the migration from this earlier design, in CQL or JSON")
      ->type_name("FILE")
      ->excludes(format)
      ->excludes(load);
  command.footer(R"(Comments above a statement say what SQL cannot:
  -- rows: 2000 per category_id     -- rate: 50/day per user_id     -- keep: 30 days
  -- name: orders_by_customer       -- bucket: 1 day in America/Lima

Examples:
  sibila design --views dump.sql queries.sql --load cql://127.0.0.1/shop > shop.cql
  sibila design --views dump.sql queries.sql --from shop.cql
  pg_dump --schema-only shop | sibila design - queries.sql --report shop.html
  sibila design --ask)");
  return [arguments, load] { return run_design(*arguments, load->count() > 0); };
}

}  // namespace sibila::app
