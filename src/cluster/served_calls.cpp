#include "cluster/served_calls.h"

namespace sibila::cluster {

bool ServedCalls::add(const Bytes& sender, std::uint64_t boot, std::uint64_t call) {
  std::vector<Run>& runs = runs_[sender];
  if (const auto run = std::ranges::find(runs, boot, &Run::boot); run != runs.end()) {
    std::rotate(run, run + 1, runs.end());
  } else {
    if (runs.size() == kRuns) runs.erase(runs.begin());
    runs.push_back({boot});
  }

  Window& window = runs.back().by_loop[loop_of_call(call)];
  const auto place = std::ranges::lower_bound(window.calls, call);
  if (call <= window.floor || (place != window.calls.end() && *place == call)) return false;
  window.calls.insert(place, call);
  if (window.calls.size() > kWindow) {
    window.floor = window.calls.front();
    window.calls.pop_front();
  }
  return true;
}

void ServedCalls::forget_removed(const View& view) {
  std::erase_if(runs_, [&](const auto& entry) { return view.has_removed(entry.first); });
}

std::size_t ServedCalls::size() const {
  std::size_t count = 0;
  for (const auto& [sender, runs] : runs_) {
    for (const Run& run : runs) {
      for (const auto& [loop, window] : run.by_loop) count += window.calls.size();
    }
  }
  return count;
}

}  // namespace sibila::cluster
