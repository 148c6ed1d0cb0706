#include <array>

#include "base/text.h"
#include "check/check.h"
#include "design/model/lists.h"
#include "design/output/prose.h"

namespace sibila::design {

std::string answer_to_checker(const Table& table) {
  if (table.is_view()) return "";
  constexpr std::array kAboutVolumes{check::Rule::kUnboundedPartition, check::Rule::kHotPartition,
                                     check::Rule::kFewPartitions};
  const std::array sources{check::Source{table.name, create_table(table)}};
  Names rules;
  for (const check::Finding& finding : check::check(sources, {}).findings) {
    if (finding.severity == check::Severity::kWarning && has(kAboutVolumes, finding.rule))
      add_once(rules, std::string(check::name_of(finding.rule)));
  }
  if (rules.empty()) return "";
  const std::string reason = table.kind == Table::Kind::kBase ? "a partition is one row"
                             : table.queries.empty()          ? "it has one small row for each bucket"
                             : !table.question.empty()
                                 ? "it is a question among the findings"
                                 : "the volumes in the model show that its partitions fit";
  return fmt::format("sibila: ignore {} ({})", join(rules), reason);
}

}  // namespace sibila::design
