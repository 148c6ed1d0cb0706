#include <algorithm>
#include <map>

#include <fmt/chrono.h>

#include "base/text.h"
#include "ring/token.h"
#include "tools/display.h"
#include "tools/operations/operations.h"
#include "tools/operations/survey.h"
#include "types/literal.h"

namespace sibila::tools {
namespace {

std::string as_size(std::optional<std::int64_t> bytes) {
  return bytes ? size_text(*bytes) : "?";
}

Result<Bytes> partition_key_of(Session& session, const std::string& keyspace, const std::string& table,
                               std::span<const std::string> key) {
  const Prepared list =
      TRY(session.prepare("SELECT column_name, kind, position, type FROM system_schema.columns WHERE "
                          "keyspace_name = ? AND table_name = ?"));
  const Rows rows = TRY(session.execute(list.bind(keyspace, table)));
  std::map<int, std::pair<std::string, std::string>> columns;
  for (const Row row : rows) {
    if (TRY(row.get<std::string>("kind")) == "partition_key")
      columns[TRY(row.get<int>("position"))] = {TRY(row.get<std::string>("column_name")),
                                                TRY(row.get<std::string>("type"))};
  }
  if (columns.empty()) return invalid("There is no table {}.{}; give KEYSPACE.TABLE", keyspace, table);
  if (columns.size() != key.size())
    return invalid("That table's partition key has {} columns: give --key for each", columns.size());
  std::vector<Bytes> values;
  for (const auto& [position, column] : columns) {
    const types::TypePtr type = types::find_native(column.second);
    if (!type)
      return invalid("Column {} is a {}, and only simple types can be given here", column.first,
                     column.second);
    values.push_back(TRY(types::parse_scalar(*type, key[values.size()])));
  }
  return ring::compose_partition_key(values);
}

}  // namespace

Result<> show_status(Session& session, std::ostream& out) {
  const ClusterSurvey survey = TRY(ClusterSurvey::take(session));
  TextLines lines{{"Node", "State", "Data centre", "Rack", "Load", "Share", "Hints", "Host id"}};
  std::int64_t dead_bytes = 0;
  for (const ClusterSurvey::Node& node : survey.nodes) {
    const std::string state =
        (node.is_up ? "up" : "down") + (node.status == "normal" ? "" : ", " + node.status);
    lines.push_back({node.endpoint, state, printable(node.data_centre), printable(node.rack),
                     as_size(node.live_bytes ? std::optional(*node.live_bytes + node.dead_bytes.value_or(0))
                                             : std::nullopt),
                     fmt::format("{:.1f}%", node.share * 100), as_size(node.hint_bytes),
                     node.id.to_string()});
    if (node.is_up) dead_bytes += node.dead_bytes.value_or(0);
  }
  out << printable(survey.name) << '\n';
  out << aligned(lines);
  if (const std::string activity = survey.activity(); !activity.empty()) out << activity << '\n';
  const auto upgraded = std::ranges::count_if(survey.nodes, [&](const ClusterSurvey::Node& node) {
    return node.highest_feature_level > survey.feature_level;
  });
  if (upgraded > 0) {
    out << fmt::format("{} of {} nodes run a later release. Once all do, run `sibila finish-upgrade`.\n",
                       upgraded, survey.nodes.size());
  }
  if (survey.held_ranges > 0) {
    out << fmt::format("{} ranges have yet to move to a new node: a node that has them was down.\n",
                       survey.held_ranges);
  }
  if (survey.last_whole_repair)
    out << fmt::format("Last whole repair: {:%F %T} UTC\n",
                       fmt::gmtime(std::chrono::system_clock::to_time_t(*survey.last_whole_repair)));
  for (const ClusterSurvey::Node& node : survey.nodes) {
    if (node.is_up || node.status == "being removed") continue;
    out << fmt::format(
        "While {0} is down, deletions in its ranges are not purged. All deletions hold {1}. Start it, or run "
        "`sibila removenode {0}`.\n",
        node.endpoint, as_size(dead_bytes));
  }
  return {};
}

Result<> show_replicas(Session& session, const std::string& table, std::span<const std::string> key,
                       std::ostream& out) {
  const ClusterSurvey survey = TRY(ClusterSurvey::take(session));
  const std::string keyspace = table.substr(0, table.find('.'));
  const ring::Token token = ring::token_of(TRY(
      partition_key_of(session, keyspace, table.substr(std::min(table.size(), keyspace.size() + 1)), key)));
  const Prepared find = TRY(session.prepare(
      "SELECT replicas FROM system.ranges WHERE keyspace_name = ? AND last_token >= ? LIMIT 1"));
  Rows range = TRY(session.execute(find.bind(keyspace, token)));
  if (range.empty()) range = TRY(session.execute(find.bind(keyspace, ring::kMinToken)));
  out << "Token " << token << '\n';
  for (const std::string& endpoint : TRY(range[0].get<std::vector<std::string>>(0))) {
    const auto node = std::ranges::find(survey.nodes, endpoint, &ClusterSurvey::Node::endpoint);
    if (node != survey.nodes.end())
      out << fmt::format("{}  {}  {}  {}\n", endpoint, node->is_up ? "up" : "down",
                         printable(node->data_centre), printable(node->rack));
  }
  return {};
}

}  // namespace sibila::tools
