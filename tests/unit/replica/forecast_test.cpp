#include "replica/forecast.h"

#include "unit/support/support.h"

namespace sibila::replica {
namespace {

constexpr schema::Generation kTable = 7;

class Forecasts : public testing::Test {
 protected:
  void note(int count, Seconds time, Seconds wait = 1) {
    for (int i = 0; i < count; ++i) forecast_.note(token_prefix(kTable, i), time, wait);
  }
  std::size_t passes_due(Seconds horizon) {
    return forecast_.take_due([&](schema::Generation) { return horizon; }).size();
  }

  Forecast forecast_;
};

TEST_F(Forecasts, APassIsDueOnceItsLastKeyIsPastHoweverLongTheWait) {
  note(1000, 5000, 1'000'000);
  EXPECT_EQ(passes_due(5000), 0U);
  EXPECT_EQ(passes_due(5001), 1U);
  EXPECT_EQ(passes_due(5002), 0U);
}

TEST_F(Forecasts, FewKeysWaitForMore) {
  note(200, 10);
  EXPECT_EQ(passes_due(11), 0U);
  note(200, 20);
  EXPECT_EQ(passes_due(21), 1U);
}

TEST_F(Forecasts, APassMustBeWorthWhatTheLastOneKept) {
  note(1000, 10);
  forecast_.note_kept(kTable, 8000);
  EXPECT_EQ(passes_due(11), 0U);
  note(1000, 20);
  EXPECT_EQ(passes_due(21), 1U);
}

TEST_F(Forecasts, FullPassesDoNotAddUpWhatTheyKeep) {
  note(1000, 10);
  for (int pass = 0; pass < 10; ++pass) {
    forecast_.forget_kept();
    forecast_.note_kept(kTable, 2000);
  }
  EXPECT_EQ(passes_due(11), 1U);
}

}  // namespace
}  // namespace sibila::replica
