#include "tools/operations/survey.h"

#include <algorithm>

#include "tools/display.h"

namespace sibila::tools {
namespace {

std::string time_left_text(std::int64_t seconds) {
  constexpr std::int64_t kMinute = 60;
  constexpr std::int64_t kHour = 60 * kMinute;
  if (seconds == 0) return "";
  if (seconds < 2 * kMinute) return fmt::format(", {} s left", seconds);
  return seconds < 2 * kHour ? fmt::format(", {} min left", seconds / kMinute)
                             : fmt::format(", {} h left", seconds / kHour);
}

}  // namespace

Result<ClusterSurvey> ClusterSurvey::take(Session& session) {
  const Result<Rows> cluster = session.execute("SELECT * FROM system.cluster");
  if (!cluster && cluster.error().code == ErrorCode::kInvalid)
    return invalid("That server is no Sibila. For Apache Cassandra, use nodetool");
  using Self = ClusterSurvey;
  const Rows state = TRY(cluster);
  Self survey = TRY(state[0].as(
      Field{"name", &Self::name}, Field{"step", &Self::step}, Field{"wants_repair", &Self::wants_repair},
      Field{"repair_round", &Self::repair_round}, Field{"is_round_partial", &Self::is_round_partial},
      Field{"last_whole_repair", &Self::last_whole_repair}, Field{"feature_level", &Self::feature_level},
      Field{"held_ranges", &Self::held_ranges}));
  survey.nodes = TRY(
      TRY(session.execute("SELECT * FROM system.nodes"))
          .as(Field{"endpoint", &Node::endpoint}, Field{"host_id", &Node::id},
              Field{"data_center", &Node::data_centre}, Field{"rack", &Node::rack},
              Field{"status", &Node::status}, Field{"is_up", &Node::is_up}, Field{"share", &Node::share},
              Field{"is_needed_by_move", &Node::is_needed_by_move}, Field{"live_bytes", &Node::live_bytes},
              Field{"dead_bytes", &Node::dead_bytes}, Field{"hint_bytes", &Node::hint_bytes},
              Field{"step_percent", &Node::step_percent},
              Field{"highest_feature_level", &Node::highest_feature_level},
              Field{"step_bytes", &Node::step_bytes}, Field{"step_seconds_left", &Node::step_seconds_left}));
  std::ranges::sort(survey.nodes, {}, [](const Node& node) {
    return std::tuple(node.data_centre, node.endpoint.size(), node.endpoint);
  });
  return survey;
}

std::string ClusterSurvey::activity() const {
  if (step == "idle") return "";
  if (step == "settle" || step == "flush") return "Repairing: finishing the writes under way";
  int least = 100;
  std::int64_t bytes = 0;
  std::int64_t seconds_left = 0;
  std::string waits;
  for (const Node& node : nodes) {
    if (node.is_up) {
      least = std::min(least, node.step_percent.value_or(0));
      bytes += node.step_bytes.value_or(0);
      seconds_left = std::max(seconds_left, node.step_seconds_left.value_or(0));
    } else if (node.status != "being removed" && (node.is_needed_by_move || step == "switch")) {
      waits += fmt::format("; waiting for {0}, which is down (start it, or run `sibila removenode {0}`)",
                           node.endpoint);
    }
  }
  if (step == "repair") return fmt::format("Repairing: {}%", least);
  if (step != "stream") return fmt::format("Moving ranges: {}%{}", step == "switch" ? 100 : 0, waits);
  return fmt::format("Moving ranges: {}% of about {}{}", least, size_text(bytes),
                     waits.empty() ? time_left_text(seconds_left) : waits);
}

}  // namespace sibila::tools
