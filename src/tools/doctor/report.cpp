#include <boost/json.hpp>

#include "base/plural.h"
#include "tools/display.h"
#include "tools/doctor/doctor.h"
#include "tools/doctor/parts.h"

namespace sibila::tools::doctor {
namespace {

double milliseconds(std::int64_t micros) {
  return static_cast<double>(micros) / 1000;
}

/// A title, and a line for each item under a heading.
template <typename Item, typename Line>
std::string section(std::string_view title, std::string_view heading, const std::vector<Item>& items,
                    Line line) {
  std::string text = fmt::format("{}\n{}\n", title, items.empty() ? "  none" : heading);
  for (const Item& item : items) text += printable(line(item)) + '\n';
  return text + '\n';
}

template <typename Item, typename Convert>
boost::json::array json_array(const std::vector<Item>& items, Convert convert) {
  boost::json::array array;
  for (const Item& item : items) array.emplace_back(convert(item));
  return array;
}

}  // namespace

std::string Report::to_text() const {
  std::string text =
      section(fmt::format("Largest partitions (the ceiling is {} or {})", count_of(settings.max_rows, "row"),
                          size_text(settings.max_bytes)),
              "  ceiling        rows       size  partition", largest, [](const LargePartition& one) {
                return fmt::format("  {:6.1f}%  {:>10}  {:>9}  {} WHERE {}", one.of_ceiling * 100,
                                   fmt::format("{}{}", one.rows, one.is_whole ? "" : "+"),
                                   size_text(one.bytes), one.table, one.key);
              });
  if (has_usage) {
    text += section("Hottest partitions (the last minute or two, from a sample)",
                    "  reads/s  writes/s  partition", hottest, [](const HotPartition& one) {
                      return fmt::format("  {:7.0f}  {:8.0f}  {} WHERE {}", one.reads_per_second,
                                         one.writes_per_second, one.table, one.key);
                    });
    text += section(
        "Costliest statements (the last hour or two, from a sample)",
        "  time        runs   mean ms    max ms  statement", costliest, [](const CostlyStatement& one) {
          return fmt::format("  {:3.0f}%  {:10}  {:8.2f}  {:8.2f}  {}", one.share * 100, one.executions,
                             milliseconds(one.total_micros) / static_cast<double>(one.executions),
                             milliseconds(one.max_micros), one.statement);
        });
  }
  for (const Finding& one : findings)
    text += printable(check::finding_text(one.severity, one.rule, printable(one.reason), one.fix), true);
  if (views_verified > 0) text += fmt::format("Views that equal their queries: {}.\n", views_verified);
  return text + fmt::format("Tables: {}. Rows read: {}. Findings: {}.\n", tables, rows_read, findings.size());
}

std::string Report::to_json() const {
  using boost::json::object;
  object json{{"tables", tables}, {"rows_read", rows_read}, {"views_verified", views_verified}};
  json["largest_partitions"] = json_array(largest, [](const LargePartition& one) {
    return object{{"table", one.table}, {"key", one.key},           {"rows", one.rows},
                  {"bytes", one.bytes}, {"is_whole", one.is_whole}, {"of_ceiling", one.of_ceiling}};
  });
  if (has_usage) {
    json["hottest_partitions"] = json_array(hottest, [](const HotPartition& one) {
      return object{{"table", one.table},
                    {"key", one.key},
                    {"reads_per_second", one.reads_per_second},
                    {"writes_per_second", one.writes_per_second}};
    });
    json["costliest_statements"] = json_array(costliest, [](const CostlyStatement& one) {
      return object{{"statement", one.statement},   {"access", one.access},
                    {"executions", one.executions}, {"total_micros", one.total_micros},
                    {"max_micros", one.max_micros}, {"share", one.share}};
    });
  }
  json["findings"] = json_array(findings, [](const Finding& one) {
    return object{{"severity", check::name_of(one.severity)},
                  {"rule", one.rule},
                  {"reason", one.reason},
                  {"fix", one.fix}};
  });
  return boost::json::serialize(json) + '\n';
}

}  // namespace sibila::tools::doctor
