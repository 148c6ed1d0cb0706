#include <gtest/gtest.h>

#include "query/recent_latency.h"

namespace sibila::query {
namespace {

using namespace std::chrono_literals;

TEST(RecentLatency, GivesQuantilesToWithinAQuarterAndForgetsAfterTwoMinutes) {
  const RecentLatency::Time start(1h);
  RecentLatency latency;
  for (int micros = 1; micros <= 10'000; ++micros) latency.add(RecentLatency::Micros(micros), start);
  EXPECT_GE(latency.quantile(0.5), 5000us);
  EXPECT_LE(latency.quantile(0.5), 6250us);
  EXPECT_EQ(latency.quantile(1), 10'000us);

  RecentLatency sum;
  sum.merge(latency, start + 100s);
  EXPECT_EQ(sum.longest(), 10'000us);
  EXPECT_DOUBLE_EQ(sum.per_second(start + 100s), 100);
  sum.add(1h, start + 120s);
  EXPECT_EQ(sum.quantile(0.01), 1h);
  EXPECT_EQ(sum.count, 10'001);
}

}  // namespace
}  // namespace sibila::query
