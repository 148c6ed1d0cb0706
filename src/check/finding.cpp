#include "check/finding.h"

#include <array>
#include <utility>

#include <fmt/core.h>

#include "base/text.h"

namespace sibila::check {
namespace {

constexpr auto kRuleNames = std::to_array<std::string_view>({"syntax",
                                                             "refused",
                                                             "undefined",
                                                             "unchecked",
                                                             "table-option",
                                                             "sibila-only",
                                                             "cassandra-only",
                                                             "unknown-rule",
                                                             "filtering",
                                                             "table-scan",
                                                             "large-in",
                                                             "sorted-in",
                                                             "unbounded-partition",
                                                             "hot-partition",
                                                             "few-partitions",
                                                             "overwriting-rows",
                                                             "queue",
                                                             "null-write",
                                                             "collection-overwrite",
                                                             "short-grace",
                                                             "multi-partition-batch",
                                                             "list-read",
                                                             "growing-collection",
                                                             "index-column",
                                                             "index-scan",
                                                             "simple-strategy",
                                                             "consistency"});
static_assert(kRuleNames.size() == std::to_underlying(Rule::kConsistency) + 1);

std::string indented(std::string_view text) {
  std::string out;
  for (const char c : text) out += c == '\n' ? std::string_view("\n    ") : std::string_view(&c, 1);
  return out;
}

}  // namespace

std::string_view name_of(Severity severity) {
  return std::array{"note", "warning", "error"}.at(std::to_underlying(severity));
}

std::string_view name_of(Rule rule) {
  return kRuleNames.at(std::to_underlying(rule));
}

std::span<const std::string_view> rule_names() {
  return kRuleNames;
}

std::optional<Rule> find_rule(std::string_view name) {
  for (std::size_t i = 0; i < kRuleNames.size(); ++i) {
    if (equals_ignoring_case(name, kRuleNames[i])) return static_cast<Rule>(i);
  }
  return std::nullopt;
}

std::string finding_text(Severity severity, std::string_view rule, std::string_view reason,
                         std::string_view fix) {
  return fmt::format("{}: [{}] {}\n{}", name_of(severity), rule, indented(reason),
                     fix.empty() ? "" : fmt::format("    fix: {}\n", indented(fix)));
}

}  // namespace sibila::check
