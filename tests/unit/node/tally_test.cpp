#include "node/system/tally.h"

#include <gmock/gmock.h>

namespace sibila::node {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

constexpr Timestamp kMinute = 60 * kMicrosPerSecond;

TEST(Tally, KeepsAHeavyItemAmongManyLightOnesAndNeverOverstates) {
  Tally<int> tally(std::chrono::minutes(1), 0);
  for (int i = 0; i < 20'000; ++i) ++tally.add(i > 10'000 && i % 20 == 0 ? "heavy" : std::to_string(i), 1, 0);
  std::map<std::string, int> totals = tally.totals(0);
  EXPECT_EQ(totals.size(), Tally<int>::kCapacity);
  EXPECT_THAT(totals.extract("heavy").mapped(), testing::AllOf(testing::Gt(450), testing::Le(499)));
  EXPECT_THAT(totals, testing::Each(Pair(testing::_, 1)));
}

TEST(Tally, CoversThisPeriodAndTheOneBefore) {
  Tally<int> tally(std::chrono::minutes(1), 0);
  ++tally.add("early", 1, 0);
  ++tally.add("both", 1, 0);
  ++tally.add("both", 1, kMinute);
  EXPECT_THAT(tally.totals(kMinute * 3 / 2), ElementsAre(Pair("both", 2), Pair("early", 1)));
  EXPECT_EQ(tally.seconds(kMinute * 3 / 2), 90);
  EXPECT_THAT(tally.totals(2 * kMinute), ElementsAre(Pair("both", 1)));
  EXPECT_EQ(tally.seconds(2 * kMinute), 60);
  ++tally.add("late", 1, 2 * kMinute);
  EXPECT_THAT(tally.totals(4 * kMinute), IsEmpty());
}

}  // namespace
}  // namespace sibila::node
