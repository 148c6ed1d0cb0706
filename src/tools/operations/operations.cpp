#include "tools/operations/operations.h"

#include <algorithm>
#include <thread>

#include "tools/operations/survey.h"

namespace sibila::tools {
namespace {

Result<> start_operation(Session& session, const std::string& name, const std::string& node = "",
                         bool is_forced = false) {
  const Prepared insert =
      TRY(session.prepare("INSERT INTO system.operations (name, node, is_forced) VALUES (?, ?, ?)"));
  TRY(session.execute(insert.bind(name, node, is_forced)));
  return {};
}

Result<ClusterSurvey> watch_until(Session& session, std::ostream& out,
                                  const std::function<bool(const ClusterSurvey&)>& has_ended) {
  for (std::string last;; std::this_thread::sleep_for(std::chrono::milliseconds(50))) {
    ClusterSurvey survey = TRY(ClusterSurvey::take(session));
    if (has_ended(survey)) return survey;
    if (const std::string activity = survey.activity();
        !activity.empty() && std::exchange(last, activity) != activity)
      out << activity << '\n' << std::flush;
  }
}

}  // namespace

Result<> repair(Session& session, bool is_full, std::ostream& out) {
  TRY(ClusterSurvey::take(session));
  TRY(start_operation(session, is_full ? "full_repair" : "repair"));
  const ClusterSurvey end = TRY(watch_until(
      session, out, [](const ClusterSurvey& now) { return !now.wants_repair && now.step == "idle"; }));
  if (!end.is_round_partial) return out << "Repaired\n", Result<>();
  std::string absent;
  for (const ClusterSurvey::Node& node : end.nodes)
    absent += node.is_up ? "" : fmt::format(" {} is down.", node.endpoint);
  return fail(ErrorCode::kUnavailable, "Not every node could take part in the repair.{}",
              absent.empty() ? " The nodes' logs name the cause." : absent);
}

Result<> finish_upgrade(Session& session, std::ostream& out) {
  const int before = TRY(ClusterSurvey::take(session)).feature_level;
  TRY(start_operation(session, "finish_upgrade"));
  const int level = TRY(ClusterSurvey::take(session)).feature_level;
  out << fmt::format("The cluster is {} at feature level {}\n", level > before ? "now" : "already", level);
  return {};
}

Result<> decommission(Session& session, bool is_forced, std::ostream& out) {
  TRY(ClusterSurvey::take(session));
  const Rows local = TRY(session.execute("SELECT host_id FROM system.local"));
  const Uuid self = TRY(local[0].get<Uuid>(0));
  TRY(start_operation(session, "decommission", "", is_forced));
  TRY(watch_until(session, out, [&](const ClusterSurvey& now) {
    return std::ranges::count(now.nodes, self, &ClusterSurvey::Node::id) == 0;
  }));
  out << "The node has left, and is stopping. Its folder is of no more use.\n";
  return {};
}

Result<> remove_node(Session& session, const std::string& node, bool is_forced, std::ostream& out) {
  TRY(ClusterSurvey::take(session));
  TRY(start_operation(session, "removenode", node, is_forced));
  TRY(watch_until(session, out, [](const ClusterSurvey& now) {
    return std::ranges::count(now.nodes, "being removed", &ClusterSurvey::Node::status) == 0;
  }));
  out << "Removed\n";
  return {};
}

}  // namespace sibila::tools
