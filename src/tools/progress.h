#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>

namespace sibila::tools {

/// One line on standard error that tells how far a long job is. It is drawn only on a terminal, at most ten
/// times a second, and wiped at the end. Any thread may call it.
class Progress {
 public:
  /// With a `total` of steps, the line has a bar and the time left.
  explicit Progress(std::string label, std::optional<std::uint64_t> total = std::nullopt);
  ~Progress() { wipe(); }

  /// `rows` are counted and shown. `steps` move the bar, in the unit of the total: bytes, say, or ranges.
  void advance(std::uint64_t rows, std::uint64_t steps = 0);
  /// Frees the line for other output, until the next advance().
  void wipe();

 private:
  using Stopwatch = std::chrono::steady_clock;

  std::string line(Stopwatch::duration elapsed) const;

  const std::string label_;
  const std::uint64_t total_;
  const bool is_on_terminal_;
  const Stopwatch::time_point started_at_ = Stopwatch::now();

  std::mutex mutex_;
  std::uint64_t rows_ = 0;
  std::uint64_t steps_ = 0;
  std::optional<Stopwatch::time_point> drawn_at_;
};

}  // namespace sibila::tools
