#pragma once

#include "base/result.h"
#include "sibila/session.h"

namespace sibila::tools {

/// system.cluster and system.nodes.
struct ClusterSurvey {
  struct Node {
    std::string endpoint;
    Uuid id;
    std::string data_centre;
    std::string rack;
    std::string status;
    bool is_up = false;
    bool is_needed_by_move = false;
    double share = 0;
    std::optional<std::int64_t> live_bytes, dead_bytes, hint_bytes;
    std::optional<int> step_percent, highest_feature_level;
    std::optional<std::int64_t> step_bytes, step_seconds_left;
  };

  std::string name;
  std::string step;
  bool wants_repair = false;
  std::int64_t repair_round = 0;
  bool is_round_partial = false;
  std::optional<Instant> last_whole_repair;
  int feature_level = 0;
  std::int64_t held_ranges = 0;
  std::vector<Node> nodes;

  static Result<ClusterSurvey> take(Session& session);

  /// Such as "Moving ranges: 40% of about 2.5 GB, 3 min left". Empty while it is idle.
  std::string activity() const;
};

}  // namespace sibila::tools
