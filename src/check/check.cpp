#include "check/check.h"

#include <algorithm>

#include "base/overloaded.h"
#include "base/text.h"
#include "check/rules.h"
#include "check/source.h"
#include "cql/parser.h"
#include "query/explain/advice.h"

namespace sibila::check {
namespace {

/// The tables of a read or a write; none for any other statement.
std::vector<cql::QualifiedName*> tables_of(cql::Statement& statement) {
  std::vector<cql::QualifiedName*> names;
  std::visit(Overloaded{[&](cql::Select& select) { names.push_back(&select.table); },
                        [&](std::derived_from<cql::Write> auto& write) { names.push_back(&write.table); },
                        [&](cql::Batch& batch) {
                          for (cql::Modification& part : batch.statements)
                            std::visit([&](cql::Write& write) { names.push_back(&write.table); }, part);
                        },
                        [](auto&) {}},
             statement);
  return names;
}

cql::Properties* table_options(cql::Statement& statement) {
  if (auto* create = std::get_if<cql::CreateTable>(&statement)) return &create->properties;
  if (auto* create = std::get_if<cql::CreateView>(&statement)) return &create->shape.properties;
  if (auto* alter = std::get_if<cql::AlterView>(&statement)) return &alter->properties;
  auto* alter = std::get_if<cql::AlterTable>(&statement);
  return alter != nullptr ? std::get_if<cql::Properties>(&alter->change) : nullptr;
}

/// A view is queried as a table is, and has the same faults. Its rows expire with their source.
schema::Table as_table(schema::Table view, const schema::Keyspace& keyspace) {
  const schema::ViewDefinition& definition = view.view.value();
  if (!definition.outlives_rows)
    view.options.default_time_to_live =
        keyspace.tables.at(definition.sources.front())->options.default_time_to_live;
  std::erase_if(view.columns, [&](const schema::Column& column) { return view.hides(column); });
  view.arrange_columns();
  return view;
}

class Checker {
 public:
  explicit Checker(const Settings& settings) : settings_(settings) {}

  /// Returns how many statements it has.
  std::size_t read(const Source& source, std::size_t file) {
    catalog_.in_use.clear();
    const std::vector<SourceStatement> statements = read_statements(source.text, file, findings_);
    for (const SourceStatement& statement : statements) judge(statement, true);
    return statements.size();
  }

  std::vector<Finding> finish() {
    for (const auto& [statement, keyspace] : waiting_) {
      catalog_.in_use = keyspace;
      judge(statement, false);
    }
    for (const auto& [name, keyspace] : catalog_.schema().keyspaces) judge_keyspace(*keyspace);
    if (settings_.levels && settings_.replication) {
      judge_consistency(*settings_.replication, *settings_.levels, "The replication given", at({}));
    } else if (settings_.levels && !has_replication_) {
      findings_.add({}, Severity::kNote, Rule::kConsistency,
                    "These files do not say how many copies there are",
                    "Add the CREATE KEYSPACE, or give --replication.");
    }
    return std::move(findings_.all);
  }

 private:
  void judge(const SourceStatement& source, bool may_wait) {
    Result<cql::Parsed> parsed = cql::parse(source.text);
    if (!parsed) {
      if (const std::optional<Created> created = find_created(source.text)) catalog_.make_opaque(*created);
      return report_unparsed(parsed.error(), source.text, at(source.place));
    }
    cql::Statement& statement = parsed->statement;
    if (auto* explain = std::get_if<cql::Explain>(&statement))
      statement = cql::Select(std::move(explain->select));
    if (const auto* use = std::get_if<cql::Use>(&statement)) return catalog_.use(use->keyspace);
    if (const auto* lacking = std::get_if<cql::Unsupported>(&statement))
      return judge_lacking(*lacking, source);
    const std::vector<cql::QualifiedName*> tables = tables_of(statement);
    if (tables.empty()) return judge_definition(std::move(statement), source);
    for (cql::QualifiedName* table : tables) {
      if (catalog_.locate(*table)) continue;
      // It may be in a later file.
      if (may_wait && !catalog_.was_dropped(*table)) return waiting_.push_back({source, catalog_.in_use});
      return report_refusal(undefined_table(*table).error(), *table, at(source.place));
    }
    judge_own_functions(source.text, at(source.place));
    judge_use(std::make_shared<const cql::Parsed>(*parsed), *tables[0], source.place);
  }

  void judge_definition(cql::Statement statement, const SourceStatement& source) {
    if (cql::Properties* options = table_options(statement)) {
      if (const std::vector<std::string> names = drop_foreign_options(*options); !names.empty()) {
        findings_.add(
            source.place, Severity::kError, Rule::kTableOption,
            "Sibila, and Cassandra 5.0 as it ships, refuse what is given for " + join(names),
            "Leave it out. If your servers are older or are set up for it, add --ignore table-option.");
      }
    }
    // A script that cleans up after itself has still used its tables.
    if (const auto* drop = std::get_if<cql::DropKeyspace>(&statement)) {
      if (const schema::KeyspacePtr keyspace = catalog_.schema().find_keyspace(drop->name))
        judge_keyspace(*keyspace);
    }
    cql::QualifiedName subject;
    const bool makes_view = std::holds_alternative<cql::CreateView>(statement);
    const Result<> outcome = catalog_.apply(std::move(statement), source.place, subject);
    if (outcome && makes_view && !catalog_.warnings().empty())
      report_own_cql(catalog_.warnings().front(), at(source.place));
    if (outcome) return;
    // A placeholder inside a string parses, as in 'replication_factor': '${copies}'.
    source.text.contains("'${") ? report_template(at(source.place))
                                : report_refusal(outcome.error(), subject, at(source.place));
    if (const std::optional<Created> created = find_created(source.text)) catalog_.make_opaque(*created);
  }

  void judge_lacking(const cql::Unsupported& lacking, const SourceStatement& source) {
    report_refusal(invalid("Sibila does not support {}", lacking.feature).error(), {}, at(source.place));
    if (lacking.remainder) {
      const cql::Statement& rest = lacking.remainder->statement;
      const auto* alter = std::get_if<cql::AlterTable>(&rest);
      if (std::holds_alternative<cql::CreateTable>(rest) || std::holds_alternative<cql::CreateType>(rest) ||
          (alter != nullptr && std::holds_alternative<cql::AlterTable::Add>(alter->change))) {
        judge_definition(rest, source);
      }
      return;
    }
    if (const std::optional<Created> created = find_created(source.text)) catalog_.make_opaque(*created);
  }

  void judge_use(const std::shared_ptr<const cql::Parsed>& parsed, const cql::QualifiedName& table,
                 const Place& place) {
    const schema::Schema& schema = catalog_.schema();
    const auto* select = std::get_if<cql::Select>(&parsed->statement);
    if (select != nullptr && may_use_foreign_index(*select)) return;
    const Result<query::PlanPtr> plan = engine_.plan(parsed, schema);
    if (!plan) {
      // The advice that follows Cassandra's words is given as the fix.
      const std::string& message = plan.error().message;
      if (select == nullptr ||
          !(query::is_filtering_refusal(plan.error()) || to_upper(message).starts_with("ORDER BY")))
        return report_refusal(plan.error(), table, at(place));
      return findings_.add(place, Severity::kError,
                           query::is_filtering_refusal(plan.error()) ? Rule::kFiltering : Rule::kRefused,
                           "Cassandra refuses this: " + message.substr(0, message.find("\n\n")),
                           filtering_fix(engine_.advise(*parsed, schema)));
    }
    if (select == nullptr) return judge_writes(*parsed, at(place));
    std::optional<Filtering> filtering;
    if (select->allow_filtering) {
      const auto strict = std::make_shared<cql::Parsed>(*parsed);
      std::get<cql::Select>(strict->statement).allow_filtering = false;
      if (!engine_.plan(strict, schema)) filtering = Filtering{engine_.advise(*parsed, schema)};
    }
    judge_select(*select, static_cast<const query::SelectPlan&>(**plan), filtering, at(place));
  }

  bool may_use_foreign_index(const cql::Select& select) {
    const schema::TablePtr table = catalog_.schema().find_table(select.table.keyspace, select.table.name);
    return std::ranges::any_of(catalog_.history(*table).foreign_indexes, [&](const auto& index) {
      return std::ranges::any_of(select.where, [&](const cql::Relation& relation) {
        return index.second.empty() || relation.columns[0] == index.second;
      });
    });
  }

  void judge_keyspace(const schema::Keyspace& keyspace) {
    for (const auto& [name, table] : keyspace.tables) {
      if (table->is_ledger()) continue;
      judge_table(table->view ? as_table(*table, keyspace) : *table, catalog_.history(*table), findings_);
    }
    const auto place = catalog_.keyspace_places().find(keyspace.name);
    if (place == catalog_.keyspace_places().end()) return;
    has_replication_ = true;
    const Judging judging = at(place->second);
    judge_strategy(keyspace, data_centres(), judging);
    if (settings_.levels && !settings_.replication)
      judge_consistency(keyspace.replication, *settings_.levels, "Keyspace " + keyspace.name, judging);
  }

  std::vector<std::string> data_centres() const {
    std::map<std::string, int> factors = settings_.replication.value_or(schema::Replication()).factors;
    for (const auto& [name, keyspace] : catalog_.schema().keyspaces)
      factors.insert(keyspace->replication.factors.begin(), keyspace->replication.factors.end());
    std::vector<std::string> names;
    for (const auto& [centre, copies] : factors) {
      if (!centre.empty() && centre != Catalog::kAnyCentre) names.push_back(centre);
    }
    return names;
  }

  Judging at(const Place& place) { return {catalog_, findings_, place}; }

  struct Waiting {
    SourceStatement statement;
    std::string keyspace_in_use;
  };

  const Settings& settings_;
  DryRun engine_;
  Catalog catalog_{engine_};
  Findings findings_;
  std::vector<Waiting> waiting_;
  bool has_replication_ = false;
};

}  // namespace

Report check(std::span<const Source> sources, const Settings& settings) {
  Report report;
  Checker checker(settings);
  for (const Source& source : sources) {
    report.statements += checker.read(source, report.files.size());
    report.files.push_back(source.name);
  }
  std::vector<Finding> findings = checker.finish();
  std::ranges::stable_sort(findings, {}, [](const Finding& one) {
    return std::tuple(one.place.line == 0, one.place.file, one.place.line);
  });
  std::set<std::pair<std::size_t, std::string>> noted;
  for (Finding& finding : findings) {
    if (std::ranges::count(finding.place.silenced, finding.rule) +
            std::ranges::count(settings.ignored, finding.rule) >
        0) {
      ++report.silenced;
    } else if (finding.severity != Severity::kNote ||
               noted.emplace(finding.place.file, finding.reason).second) {
      report.findings.push_back(std::move(finding));
    }
  }
  return report;
}

}  // namespace sibila::check
