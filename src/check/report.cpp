#include <algorithm>

#include "base/plural.h"
#include "check/check.h"
#include "types/json.h"

namespace sibila::check {
namespace {

std::string json_string(std::string_view text) {
  std::string out;
  types::append_json_string(out, text);
  return out;
}

}  // namespace

std::size_t Report::count(Severity severity) const {
  return std::ranges::count(findings, severity, &Finding::severity);
}

std::string Report::to_text() const {
  std::string out;
  for (const auto& [place, severity, rule, reason, fix] : findings) {
    if (place.line > 0) out += fmt::format("{}:{}: ", files[place.file], place.line);
    out += finding_text(severity, name_of(rule), reason, fix);
  }
  return out + fmt::format("{}: {}, {}, {}{}\n", count_of(statements, "statement"),
                           count_of(count(Severity::kError), "error"),
                           count_of(count(Severity::kWarning), "warning"),
                           count_of(count(Severity::kNote), "note"),
                           silenced > 0 ? fmt::format(", {} silenced", silenced) : "");
}

std::string Report::to_json() const {
  std::string listed;
  for (const auto& [place, severity, rule, reason, fix] : findings) {
    listed += fmt::format(
        R"({}  {{"file": {}, "line": {}, "severity": "{}", "rule": "{}", "reason": {}, "fix": {}}})",
        listed.empty() ? "\n" : ",\n", place.line > 0 ? json_string(files[place.file]) : "null",
        place.line > 0 ? std::to_string(place.line) : "null", name_of(severity), name_of(rule),
        json_string(reason), json_string(fix));
  }
  return fmt::format(
      R"({{"statements": {}, "errors": {}, "warnings": {}, "notes": {}, "silenced": {}, "findings": [{}]}})"
      "\n",
      statements, count(Severity::kError), count(Severity::kWarning), count(Severity::kNote), silenced,
      listed);
}

}  // namespace sibila::check
