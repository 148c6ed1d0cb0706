#include "cli/import_report.h"

#include <iostream>

#include <unistd.h>

#include "api/json.h"
#include "cli/commands.h"
#include "weather/summary.h"

namespace pulso::cli {
namespace {

constexpr std::size_t kRemarksListed = 20;
constexpr std::size_t kReadingsPreviewed = 5;

void list(std::span<const exports::Remark> remarks, std::string_view verb, bool list_all) {
  const std::size_t shown = list_all ? remarks.size() : std::min(remarks.size(), kRemarksListed);
  for (const exports::Remark& remark : remarks.first(shown))
    say(fmt::format("Line {} {}: {}", remark.line, verb, remark.reason));
  if (shown < remarks.size())
    say(fmt::format("... and {} more; --verbose lists them all", remarks.size() - shown));
}

}  // namespace

ProgressBar::~ProgressBar() {
  if (percent_ >= 0) std::cerr << "\r\x1b[K";
}

void ProgressBar::show(double fraction) {
  const int percent = static_cast<int>(fraction * 100);
  if (percent == percent_ || ::isatty(STDERR_FILENO) == 0) return;
  percent_ = percent;
  std::cerr << fmt::format("\r{} [{:.<25}] {:3}%", label_,
                           std::string(static_cast<std::size_t>(percent / 4), '#'), percent);
}

void explain(const exports::Export& file, bool list_all) {
  for (const std::string& note : file.notes) say(note);
  list(file.skipped, "skipped", list_all);
  list(file.dropped, "lost a value", list_all);
  for (const std::string& warning : file.warnings) say("Warning: " + warning);
}

std::string preview(const exports::Export& file) {
  const auto& [id, readings] = *file.stations.begin();
  std::string text;
  for (const Reading& reading : std::span(readings).first(std::min(readings.size(), kReadingsPreviewed))) {
    text += fmt::format("{}  {}", id, format_utc(reading.time));
    for (const MeasureInfo& info : kMeasures) {
      if (reading[info.measure])
        text += fmt::format("  {} {:.1f} {}", info.column, *reading[info.measure], info.unit);
    }
    text += '\n';
  }
  return text;
}

std::string figures(const exports::Export& file, bool as_json) {
  DaySummary all;
  for (const auto& [id, readings] : file.stations) {
    for (const Reading& reading : readings) all.add(reading, {});
  }
  const Spread& degrees = all.temperature;
  if (!as_json) {
    return fmt::format(
        "{} readings from {} to {}{}; {} rows skipped", all.readings, format_utc(all.first),
        format_utc(all.last),
        degrees.count > 0 ? fmt::format(", {:.1f} to {:.1f} °C", degrees.min, degrees.max) : "",
        file.skipped.size());
  }
  const auto if_any = [&](double value) { return degrees.count > 0 ? std::optional(value) : std::nullopt; };
  return api::Object()
      .add("readings", all.readings)
      .add("skipped", file.skipped.size())
      .add("first", format_utc(all.first))
      .add("last", format_utc(all.last))
      .add("min", if_any(degrees.min))
      .add("max", if_any(degrees.max))
      .done()
      .text;
}

}  // namespace pulso::cli
