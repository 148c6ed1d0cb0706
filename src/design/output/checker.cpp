#include <array>

#include "base/text.h"
#include "check/check.h"
#include "design/model/lists.h"
#include "design/output/prose.h"

namespace sibila::design {

namespace {

/// The table, after those that it selects from, as the sources of a check.
std::vector<check::Source> with_its_bases(const Design& design, const Table& table) {
  std::vector<check::Source> sources;
  for (const Table& base : design.tables) {
    const SourceTable* source = base.rows.root;
    const bool is_read = source == table.rows.root || find_by(table.rows.joins, source, &Join::table);
    if (table.is_view() && !base.is_view() && is_read) sources.push_back({base.name, create_table(base)});
  }
  sources.push_back({table.name, create_table(table)});
  return sources;
}

std::string why_its_volumes_pass(const Table& table) {
  if (table.kind == Table::Kind::kBase) return "a partition is one row";
  if (table.queries.empty()) return "it has one small row for each bucket";
  return table.question.empty() ? "the volumes in the model show that its partitions fit"
                                : "it is a question among the findings";
}

}  // namespace

std::string answer_to_checker(const Design& design, const Table& table) {
  constexpr std::array kAboutVolumes{check::Rule::kUnboundedPartition, check::Rule::kHotPartition,
                                     check::Rule::kFewPartitions};
  Names rules;
  Names reasons;
  const std::vector<check::Source> sources = with_its_bases(design, table);
  for (const check::Finding& finding : check::check(sources, {}).findings) {
    const bool is_about_volumes = has(kAboutVolumes, finding.rule);
    if (finding.severity != check::Severity::kWarning || finding.place.file + 1 != sources.size() ||
        (!is_about_volumes && finding.rule != check::Rule::kSibilaOnly))
      continue;
    add_once(rules, std::string(check::name_of(finding.rule)));
    add_once(reasons, is_about_volumes ? why_its_volumes_pass(table) : "it was designed with --views");
  }
  return rules.empty() ? "" : fmt::format("sibila: ignore {} ({})", join(rules), join(reasons, "; "));
}

}  // namespace sibila::design
