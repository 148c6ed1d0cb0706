#include "tools/progress.h"

#include <algorithm>
#include <cstdio>

#include <fmt/core.h>
#include <unistd.h>

namespace sibila::tools {

Progress::Progress(std::string label, std::optional<std::uint64_t> total)
    : label_(std::move(label)), total_(total.value_or(0)), is_on_terminal_(::isatty(STDERR_FILENO) == 1) {}

void Progress::advance(std::uint64_t rows, std::uint64_t steps) {
  if (!is_on_terminal_) return;
  const std::lock_guard lock(mutex_);
  rows_ += rows;
  steps_ += steps;
  const Stopwatch::time_point now = Stopwatch::now();
  if (drawn_at_ && now - *drawn_at_ < std::chrono::milliseconds(100)) return;
  drawn_at_ = now;
  // Wrapping is off meanwhile, so that a narrow terminal cuts the line and does not scroll.
  std::fputs(fmt::format("\r\x1b[?7l{}\x1b[K\x1b[?7h", line(now - started_at_)).c_str(), stderr);
}

void Progress::wipe() {
  const std::lock_guard lock(mutex_);
  if (drawn_at_) std::fputs("\r\x1b[K", stderr);
  drawn_at_.reset();
}

std::string Progress::line(Stopwatch::duration elapsed) const {
  constexpr int kBarWidth = 20;
  const double seconds = std::chrono::duration<double>(elapsed).count();
  const double share =
      total_ == 0 ? 0 : std::min(1.0, static_cast<double>(steps_) / static_cast<double>(total_));
  std::string text = label_;
  if (total_ != 0) {
    const std::string bar(static_cast<std::size_t>(share * kBarWidth), '#');
    text += fmt::format(" [{:<{}}] {:3}%", bar, kBarWidth, static_cast<int>(share * 100));
  }
  text += fmt::format("  {} rows", rows_);
  if (seconds < 1) return text;
  text += fmt::format(", {:.0f} a second", static_cast<double>(rows_) / seconds);
  if (share > 0) {
    const auto left = static_cast<std::int64_t>(seconds * (1 - share) / share);
    text += fmt::format(", {}:{:02} left", left / 60, left % 60);
  }
  return text;
}

}  // namespace sibila::tools
