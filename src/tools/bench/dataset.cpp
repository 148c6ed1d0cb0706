#include "tools/bench/dataset.h"

#include <algorithm>

#include <fmt/compile.h>

#include "base/text.h"

namespace sibila::tools {
namespace {

constexpr Date kFirstDay = std::chrono::year(2026) / 1 / 1;
constexpr std::uint64_t kMillisecondsPerDay = 86'400'000;
constexpr std::uint64_t kMinutesPerDay = 1440;
constexpr std::uint64_t kMinutesPerFront = 7919;

/// Rises from 0 to `height` and falls back, once in each period.
template <std::uint64_t kPeriod>
int wave(std::uint64_t minute, std::uint64_t height) {
  const std::uint64_t phase = minute % kPeriod;
  return static_cast<int>(std::min(phase, kPeriod - phase) * 2 * height / kPeriod);
}

/// From 0 to `count` - 1, by one of the four quarters of `bits`.
int draw(std::uint64_t bits, int quarter, int count) {
  return static_cast<std::uint16_t>(bits >> (16 * quarter)) * count >> 16;
}

}  // namespace

std::uint64_t Dataset::partitions() const {
  const std::uint64_t rows_in_day = stations * readings_per_day;
  return end_row() / rows_in_day * stations + std::min(end_row() % rows_in_day, stations);
}

std::string Dataset::table(std::string_view name) const {
  return fmt::format("{}.{}", quote(keyspace, '"'), name);
}

std::string Dataset::readings_table(std::uint64_t index) const {
  return table(index == 0 ? readings_name : fmt::format("{}_{}", readings_name, index));
}

Date Dataset::day_of(std::uint64_t reading) const {
  return kFirstDay + std::chrono::days(reading / readings_per_day);
}

Instant Dataset::time_of(std::uint64_t reading) const {
  return kFirstDay + std::chrono::milliseconds(reading * kMillisecondsPerDay / readings_per_day);
}

std::uint64_t Dataset::reading_at(Instant time) const {
  const auto elapsed = static_cast<std::uint64_t>((time - kFirstDay).count());
  return (elapsed * readings_per_day + kMillisecondsPerDay - 1) / kMillisecondsPerDay;
}

Weather weather_at(std::uint64_t station, Instant time) {
  const auto elapsed = static_cast<std::uint64_t>((time - kFirstDay).count());
  const std::uint64_t minute = elapsed / 60'000;
  const std::uint64_t climate = scatter(station);
  const std::uint64_t noise = scatter(climate + elapsed);
  const int sun = wave<kMinutesPerDay>(minute, 60 + draw(climate, 0, 80));
  const int front = wave<kMinutesPerFront>(minute + draw(climate, 1, kMinutesPerFront), 160);
  const int temperature = draw(climate, 2, 250) - 50 + sun - front / 4 + draw(noise, 0, 5);
  const int humidity = 80 - sun / 4 + front / 10 + draw(noise, 1, 3);
  const int pressure = 10'100 + draw(climate, 3, 200) - front + draw(noise, 2, 3);
  return {temperature / 10.0, static_cast<double>(humidity), pressure / 10.0};
}

std::string station_name(std::uint64_t station) {
  return fmt::format(FMT_COMPILE("ST-{:06}"), station);
}

std::uint64_t scatter(std::uint64_t number) {
  constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  for (int round = 0; round < 3; ++round) number = ((number ^ (number >> 32)) + 1) * kGoldenRatio;
  return number ^ (number >> 32);
}

}  // namespace sibila::tools
