#pragma once

#include <deque>
#include <map>

#include "cluster/view.h"

namespace sibila::cluster {

/// A call's number has its sender's loop in the high bits, and rises with each call of that loop and run.
inline constexpr int kCallCountBits = 48;

inline std::size_t loop_of_call(std::uint64_t call) {
  return call >> kCallCountBits;
}

/// Which calls one loop has served, of those that must not run twice. Every repetition of a message comes to
/// the same loop (see Host), so loops need not compare notes.
///
/// Its memory is bounded. A call that has been overtaken by more than kWindow others counts as served, and
/// times out. Only a repetition that outlasts kRuns starts of its sender would run again.
class ServedCalls {
 public:
  static constexpr std::size_t kWindow = 1024;
  static constexpr std::size_t kRuns = 8;

  /// False if it has been served, or may have been.
  bool add(const Bytes& sender, std::uint64_t boot, std::uint64_t call);
  /// Their calls are refused anyway.
  void forget_removed(const View& view);
  /// How many calls it remembers.
  std::size_t size() const;

 private:
  struct Window {
    /// Ascending. All up to `floor` count as served too.
    std::deque<std::uint64_t> calls;
    std::uint64_t floor = 0;
  };

  struct Run {
    std::uint64_t boot = 0;
    std::map<std::size_t, Window> by_loop;
  };

  /// By host id. The run that was last heard from is at the back.
  std::map<Bytes, std::vector<Run>> runs_;
};

}  // namespace sibila::cluster
