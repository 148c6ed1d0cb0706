#include "tools/operations/survey.h"

#include <algorithm>

namespace sibila::tools {

Result<ClusterSurvey> ClusterSurvey::take(Session& session) {
  const Result<Rows> cluster = session.execute("SELECT * FROM system.cluster");
  if (!cluster && cluster.error().code == ErrorCode::kInvalid)
    return invalid("That server is no Sibila. For Apache Cassandra, use nodetool");
  using Self = ClusterSurvey;
  const Rows state = TRY(cluster);
  Self survey = TRY(state[0].as(
      Field{"name", &Self::name}, Field{"step", &Self::step}, Field{"wants_repair", &Self::wants_repair},
      Field{"repair_round", &Self::repair_round}, Field{"is_round_partial", &Self::is_round_partial},
      Field{"last_whole_repair", &Self::last_whole_repair}));
  survey.nodes =
      TRY(TRY(session.execute("SELECT * FROM system.nodes"))
              .as(Field{"endpoint", &Node::endpoint}, Field{"host_id", &Node::id},
                  Field{"data_center", &Node::data_centre}, Field{"rack", &Node::rack},
                  Field{"status", &Node::status}, Field{"is_up", &Node::is_up}, Field{"share", &Node::share},
                  Field{"live_bytes", &Node::live_bytes}, Field{"dead_bytes", &Node::dead_bytes},
                  Field{"hint_bytes", &Node::hint_bytes}, Field{"step_percent", &Node::step_percent}));
  std::ranges::sort(survey.nodes, {}, [](const Node& node) {
    return std::tuple(node.data_centre, node.endpoint.size(), node.endpoint);
  });
  return survey;
}

std::string ClusterSurvey::activity() const {
  if (step == "idle") return "";
  if (step == "settle" || step == "flush") return "Repairing: finishing the writes under way";
  int least = 100;
  std::string waits;
  for (const Node& node : nodes) {
    if (node.is_up) least = std::min(least, node.step_percent.value_or(0));
    if (!node.is_up && node.status != "being removed" && step != "repair")
      waits += fmt::format("; waiting for {0}, which is down (start it, or run `sibila removenode {0}`)",
                           node.endpoint);
  }
  return fmt::format("{}: {}%{}", step == "repair" ? "Repairing" : "Moving ranges",
                     step == "switch"  ? 100
                     : step == "erase" ? 0
                                       : least,
                     waits);
}

}  // namespace sibila::tools
