// Queries that read a whole table of readings and return one number. An operation is one table.
#include <cmath>

#include "tools/bench/makers.h"

namespace sibila::tools {
namespace {

class CountOfReadings final : public Workload {
 public:
  using Workload::Workload;

  Statement statement(Step step) const override {
    return "SELECT count(*) FROM " + data().readings_table(step.operation % data().tables);
  }

  bool is_right(Step step, const Rows& reply) const override {
    std::uint64_t expected = 0;
    for (auto station = step.operation % data().tables; station < data().stations; station += data().tables)
      expected += data().readings_of(station);
    return reply.size() == 1 && reply[0].get<std::uint64_t>(0) == expected;
  }
};

class FilteredAverage final : public Workload {
 public:
  using Workload::Workload;

  Result<> prepare() override {
    totals_.resize(data().tables);
    for (std::uint64_t row = 0; row < data().end_row(); ++row) {
      const std::uint64_t station = row % data().stations;
      const Weather weather = weather_at(station, data().time_of(row / data().stations));
      if (weather.humidity <= kHumidAbove) continue;
      Total& total = totals_[station % data().tables];
      total.tenths += std::llround(weather.temperature * 10);
      ++total.rows;
    }
    return {};
  }

  Statement statement(Step step) const override {
    return fmt::format("SELECT avg(temperature) FROM {} WHERE humidity > {} ALLOW FILTERING",
                       data().readings_table(step.operation % data().tables), kHumidAbove);
  }

  bool is_right(Step step, const Rows& reply) const override {
    const Total& total = totals_[step.operation % data().tables];
    const double expected =
        total.rows == 0 ? 0 : static_cast<double>(total.tenths) / 10 / static_cast<double>(total.rows);
    return reply.size() == 1 && std::abs(reply[0].get<double>(0).value_or(NAN) - expected) < kRoundingError;
  }

 private:
  static constexpr int kHumidAbove = 70;
  static constexpr double kRoundingError = 1e-8;

  struct Total {
    std::int64_t tenths = 0;
    std::uint64_t rows = 0;
  };

  std::vector<Total> totals_;  ///< By table.
};

}  // namespace

std::unique_ptr<Workload> make_count(Session& session, const Dataset& data) {
  return std::make_unique<CountOfReadings>(session, data);
}

std::unique_ptr<Workload> make_average(Session& session, const Dataset& data) {
  return std::make_unique<FilteredAverage>(session, data);
}

}  // namespace sibila::tools
