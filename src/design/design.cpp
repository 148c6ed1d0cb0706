#include "design/design.h"

#include "design/caveats.h"
#include "design/model/lists.h"
#include "design/tables/base_tables.h"
#include "design/tables/layout.h"
#include "design/tables/placement.h"
#include "design/tables/reading.h"
#include "design/tables/view_select.h"
#include "design/writes/operations.h"
#include "design/writes/procedures.h"

namespace sibila::design {
namespace {

/// A query that names no value needs all its rows in one partition, or in buckets of time.
std::optional<Finding> refuse_scan(const Query& query, const Limits& limits) {
  if (!query.equalities.empty()) return std::nullopt;
  const Table table = lay_out({&query}, query, limits);
  const bool is_blind_range = !table.partition_rows && !query.range.empty() && !query.range[0].is_time();
  if (!table.is_too_large && !is_blind_range) return std::nullopt;
  const SourceTable& root = *query.rows.root;
  const std::string size = !table.is_too_large    ? "whose size is not given"
                           : table.partition_rows ? fmt::format("whose {} are too many for one partition",
                                                                counted(*table.partition_rows, "row"))
                                                  : "which grows without a ceiling";
  Finding refusal{
      Finding::Kind::kRefusal, query.place, query.name,
      fmt::format("It gives no value that leads to a partition{}, so it would search all of {}, {}.",
                  query.range.empty() ? "" : " (a range does not)", root.name, size)};
  Names& choices = refusal.choices;
  const std::string example =
      root.foreign_keys.empty() ? "" : ", such as " + listed(root.foreign_keys[0].columns);
  choices.push_back(fmt::format("Narrow it by a value that the application knows{}.", example));
  if (!query.range.empty()) {
    choices.push_back(fmt::format("Store {} in bands, as a column, and ask for the bands with IN.",
                                  query.rows.describe(query.range)));
  }
  if (!table.is_too_large)
    choices.push_back(fmt::format("If {} is small, say so above it: `-- rows: 500`.", root.name));
  if (table.is_too_large && !table.partition_rows)
    choices.emplace_back("Ask in the order of a time, which can be cut into buckets.");
  choices.emplace_back("If it is a report, export the table to a tool for analysis, or to a search engine.");
  return refusal;
}

std::optional<Finding> refuse_view(const Query& query, const Limits& limits) {
  if (!query.wants_view || is_served_by_base(query)) return std::nullopt;
  const Result<std::string> select = view_select(lay_out({&query}, query, limits));
  if (select) return std::nullopt;
  return Finding{Finding::Kind::kRefusal,
                 query.place,
                 query.name,
                 select.error().message,
                 {"Store the outcome in a column, and test that.",
                  "Design without --views, where the application applies it when writing."}};
}

/// Says which statement it is, of which `query` may be a part.
Finding as_refusal_of_statement(Finding refusal, const Query& query, const Model& model) {
  if (const Composite* composite = find_by(model.composites, query.statement, &Composite::statement)) {
    refusal.subject = composite->procedure.name;
    if (!query.is_subquery && composite->procedure.steps.back().gathering->sources.size() > 1)
      refusal.message = "One case of its OR cannot be served. " + refusal.message;
  }
  const Command* command = find_by(model.commands, query.statement, &Command::statement);
  if (command) refusal.subject = command->name;
  if (query.is_subquery) {
    const bool finds_rows =
        command && command->rows && find_by(command->rows->sources, query.name, &Gathering::Source::name);
    refusal.message =
        (finds_rows ? "No key finds its rows. " : "Its subquery cannot be served. ") + refusal.message;
  }
  return refusal;
}

/// Takes each statement that no table can serve out of the model, and gives it a refusal.
void refuse_unserved(Design& design) {
  Model& model = design.model;
  std::vector<std::size_t> refused;
  for (const Query& query : model.queries) {
    if (has(refused, query.statement)) continue;
    std::optional<Finding> refusal = refuse_scan(query, design.limits);
    if (!refusal) refusal = refuse_view(query, design.limits);
    if (refusal) {
      refused.push_back(query.statement);
      design.findings.push_back(as_refusal_of_statement(*std::move(refusal), query, model));
    }
  }
  const auto is_refused = [&](const auto& bound) { return has(refused, bound.statement); };
  std::erase_if(model.queries, is_refused);
  std::erase_if(model.composites, is_refused);
  std::erase_if(model.commands, is_refused);
}

/// Gives each source of a gathering the reading of the query that it names.
void add_readings(std::vector<Step>& steps, const std::vector<Served>& served) {
  for (Step& step : steps) {
    add_readings(step.steps, served);
    if (!step.gathering) continue;
    add_readings(step.gathering->asks, served);
    for (Gathering::Source& source : step.gathering->sources) {
      source.reading =
          find_by(served, source.name, [](const Served& one) { return one.query->name; })->reading;
      add_readings(source.asks, served);
    }
  }
}

void sort_findings(std::vector<Finding>& findings, const std::vector<InputFile>& files) {
  std::ranges::stable_sort(findings, {}, [&](const Finding& finding) {
    return std::pair(find_by(files, finding.place.file, &InputFile::name), finding.place.line);
  });
}

}  // namespace

Result<std::unique_ptr<const Design>> make_design(const std::vector<InputFile>& files,
                                                  const Settings& settings, std::vector<Finding>& unhandled) {
  auto design = std::make_unique<Design>();
  design->limits = settings.limits;
  design->model.has_views = settings.has_views;
  design->supports = Supports(settings.has_views);
  const Result<> read = read_model(files, design->model);
  if (!read) {
    std::ranges::copy_if(design->model.findings, std::back_inserter(unhandled),
                         [](const Finding& finding) { return finding.kind == Finding::Kind::kUnhandled; });
  }
  TRY(read);
  design->findings = design->model.findings;
  refuse_unserved(*design);
  const std::vector<Table> bases =
      settings.has_views ? base_tables(design->model.tables) : std::vector<Table>();
  const std::vector<const Query*> asked =
      mapped(design->model.queries, [](const Query& query) { return &query; });
  for (const Command& command : design->model.commands) design->supports.give_home(*command.table);
  PlannedCommands commands;
  do {
    std::vector<const Query*> all = asked;
    for (const Query& query : design->supports.queries()) all.push_back(&query);
    design->tables = place(bases, all, settings.limits);
    design->supports.start_round(design->tables);
    design->operations = plan_operations(design->model.tables, design->tables, design->supports);
    commands = plan_commands(design->model, design->tables, design->supports);
  } while (design->supports.has_grown());
  for (const Query* query : asked) {
    const Table* table = table_serving(design->tables, *query);
    design->served.push_back({query, table, plan_reading(*query, *table)});
  }
  design->procedures = mapped(design->model.composites, &Composite::procedure);
  std::ranges::move(commands.procedures, std::back_inserter(design->procedures));
  for (Procedure& procedure : design->procedures) add_readings(procedure.steps, design->served);
  std::ranges::move(commands.findings, std::back_inserter(design->findings));
  add_caveats(*design);
  sort_findings(design->findings, files);
  return design;
}

}  // namespace sibila::design
