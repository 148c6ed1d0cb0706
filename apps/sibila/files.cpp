#include "tools/files/files.h"

#include <iostream>

#include "base/plural.h"
#include "base/text.h"
#include "base/time_zone.h"
#include "commands.h"
#include "interruptions.h"

namespace sibila::app {
namespace {

namespace files = tools::files;

/// An option that takes one of some words, in any letter case.
template <typename T>
CLI::Option* add_choice(CLI::App& command, const std::string& name, std::optional<T>& value,
                        const std::vector<std::pair<std::string, T>>& choices, const std::string& help) {
  std::vector<std::string> words;
  words.reserve(choices.size());
  for (const auto& choice : choices) words.push_back(choice.first);
  const auto choose = [&value, choices](const std::string& word) {
    value = std::ranges::find(choices, word, &std::pair<std::string, T>::first)->second;
  };
  return command.add_option_function<std::string>(name, choose, help)
      ->transform(CLI::IsMember(words, CLI::ignore_case))
      ->type_name("");
}

void define_transfer(CLI::App& command, Target& target, files::Transfer& job, const char* file_help) {
  target.define(command);
  command.get_option("TARGET")->required()->default_str("")->check(Target::check_exists);
  command.add_option("TABLE", job.table, "KEYSPACE.TABLE, or TABLE if the target names a keyspace")
      ->required();
  command.add_option("FILE", job.path, file_help)->required();
  add_choice(command, "--format", job.format,
             {{"csv", files::FileFormat::kCsv}, {"jsonl", files::FileFormat::kJsonLines}},
             "Default: by the file's name");
  command
      .add_option_function<std::string>(
          "--delimiter", [&job](const std::string& text) { job.delimiter = files::parse_delimiter(text); },
          "Between the fields of CSV: one character, or tab")
      ->check([](const std::string& text) {
        return files::parse_delimiter(text) ? "" : "give one character that is no quote, or tab";
      });
  command.add_option("--null", job.null_text, "What stands for null. Default: an empty field without quotes");
  add_choice(command, "--decimal", job.spelling.decimal_mark, {{".", '.'}, {",", ','}}, "The decimal mark");
  command.add_flag_callback("--no-header", [&job] { job.has_header = false; }, "The first row is data");
  add_consistency(command, "--consistency", job.consistency)->group("Connection");
}

void define_spelling(CLI::App& command, files::Spelling& spelling) {
  using enum files::DateOrder;
  add_choice(command, "--date-order", spelling.date_order,
             {{"dmy", kDayFirst}, {"mdy", kMonthFirst}, {"ymd", kYearFirst}}, "Of dates such as 01/02/2024");
  command
      .add_option_function<std::string>(
          "--time-zone", [&spelling](const std::string& name) { spelling.zone = find_time_zone(name); },
          "Of timestamps that name none. Default: UTC")
      ->check([](const std::string& name) {
        return find_time_zone(name) ? "" : "give a zone such as America/Lima";
      });
  add_choice<std::int64_t>(
      command, "--epoch", spelling.epoch_unit,
      {{"days", 86'400'000'000'000}, {"s", 1'000'000'000}, {"ms", 1'000'000}, {"us", 1000}, {"ns", 1}},
      "The unit of dates and timestamps that count from 1970");
}

}  // namespace

Action define_import(CLI::App& command) {
  using enum files::Dialect;
  const auto target = std::make_shared<Target>();
  const auto job = std::make_shared<files::Import>();
  define_transfer(command, *target, *job, "CSV or JSON Lines; - is standard input");
  command
      .add_flag_callback(
          "--header", [job] { job->has_header = true; }, "There is a header, whatever its names")
      ->excludes("--no-header");
  command.add_option("--columns", job->columns, "The column of each field, as a,b,c; - leaves a field out")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_flag("--ignore-unknown", job->ignores_unknown, "Leave out the fields that name no column");
  command.add_option("--skip", job->skipped_lines, "Lines to pass at the start of the file")
      ->check(CLI::NonNegativeNumber.description(""));
  command.add_option("--encoding", job->encoding, "Such as latin1 or windows-1251. Default: detected");
  add_choice(command, "--dialect", job->dialect,
             {{"standard", kStandard}, {"cqlsh", kCqlsh}, {"spreadsheet", kSpreadsheet}},
             "RFC 4180, COPY TO's backslashes, or the apostrophes of export --spreadsheet");
  define_spelling(command, job->spelling);
  command.add_flag("--skip-nulls", job->skips_nulls,
                   "Let a null leave its column as it is, and write no tombstone");
  command.add_option("--rejects", job->rejects_path, "Where rejected rows go. Default: FILE.rejects.csv");
  command.add_option("--max-rejects", job->max_rejects, "Stop once more rows than this are rejected")
      ->check(CLI::NonNegativeNumber.description(""));
  command.footer(
      "What no option says is taken from the file. Counters are added to.\n\n"
      "Examples:\n"
      "  sibila import cql://127.0.0.1 shop.orders orders.csv\n"
      "  sibila import ./data shop.orders pedidos.csv --date-order dmy --time-zone America/Lima\n"
      "  gunzip -c orders.jsonl.gz | sibila import cql://127.0.0.1/shop orders -");
  return [target, job]() -> Result<> {
    Session session = TRY(target->connect());
    job->spelling.is_order_given = job->spelling.date_order.has_value();
    job->interruption = catch_interruptions();
    return files::import_rows(session, *job, std::cout, std::cerr);
  };
}

Action define_export(CLI::App& command) {
  const auto target = std::make_shared<Target>();
  const auto job = std::make_shared<files::Export>();
  define_transfer(command, *target, *job, "Replaced only once the export is whole; - is standard output");
  command.get_option("TABLE")->description(
      "KEYSPACE.TABLE, TABLE if the target names a keyspace, or a SELECT");
  command.add_option("--columns", job->columns, "Only these, as a,b,c")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_flag_callback(
      "--spreadsheet", [job] { job->dialect = files::Dialect::kSpreadsheet; },
      "CSV in which Excel finds UTF-8, and rounds no long number");
  command.add_flag("--raw", job->is_raw, "No apostrophe before text that a spreadsheet would run")
      ->excludes("--spreadsheet");
  command.footer(
      "cqlsh loads --raw CSV with: COPY shop.orders FROM 'orders.csv' WITH HEADER = true AND ESCAPE = "
      "'\"'\n\n"
      "Examples:\n"
      "  sibila export cql://127.0.0.1 shop.orders orders.csv\n"
      "  sibila export ./data shop.orders orders.csv --spreadsheet --columns id,total\n"
      "  sibila export ./data 'SELECT id, total FROM shop.orders WHERE id = 7' order.csv\n"
      "  sibila export cql://127.0.0.1/shop orders - --format jsonl | gzip > orders.jsonl.gz");
  return [target, job]() -> Result<> {
    Session session = TRY(target->connect());
    job->interruption = catch_interruptions();
    const std::uint64_t count = TRY(files::export_rows(session, *job, std::cerr));
    const bool is_piped = job->path == "-" || job->path == "/dev/stdout";
    (is_piped ? std::cerr : std::cout) << fmt::format("Exported {}.\n", count_of(count, "row"));
    return {};
  };
}

}  // namespace sibila::app
