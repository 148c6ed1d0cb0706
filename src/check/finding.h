#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sibila::check {

/// An error is sure to fail. A warning is a fault that the text shows. A note depends on what it cannot show.
enum class Severity { kNote, kWarning, kError };

enum class Rule {
  kSyntax,
  kRefused,
  kUndefined,
  kUnchecked,
  kTableOption,
  kSibilaOnly,
  kCassandraOnly,
  kUnknownRule,
  kFiltering,
  kTableScan,
  kLargeIn,
  kSortedIn,
  kUnboundedPartition,
  kHotPartition,
  kFewPartitions,
  kOverwritingRows,
  kQueue,
  kNullWrite,
  kCollectionOverwrite,
  kShortGrace,
  kMultiPartitionBatch,
  kListRead,
  kGrowingCollection,
  kIndexColumn,
  kIndexScan,
  kSimpleStrategy,
  kConsistency,
};

std::string_view name_of(Severity severity);
std::string_view name_of(Rule rule);
/// In the order of Rule.
std::span<const std::string_view> rule_names();
std::optional<Rule> find_rule(std::string_view name);

/// "warning: [rule] reason", and the fix on indented lines.
std::string finding_text(Severity severity, std::string_view rule, std::string_view reason,
                         std::string_view fix);

/// Where a statement is.
struct Place {
  std::size_t file = 0;  ///< Among the sources.
  std::size_t line = 0;  ///< 0 for what the settings alone give rise to.
  std::vector<Rule> silenced;
};

struct Finding {
  Place place;
  Severity severity = Severity::kNote;
  Rule rule = Rule::kSyntax;
  std::string reason;
  std::string fix;
};

class Findings {
 public:
  void add(const Place& place, Severity severity, Rule rule, std::string reason, std::string fix) {
    all.push_back({place, severity, rule, std::move(reason), std::move(fix)});
  }

  std::vector<Finding> all;
};

}  // namespace sibila::check
