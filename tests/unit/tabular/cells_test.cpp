#include <gtest/gtest.h>

#include "tabular/dates.h"
#include "tabular/numbers.h"
#include "tabular/stamp.h"
#include "tabular/words.h"
#include "tabular/zones.h"

namespace sibila::tabular {
namespace {

using namespace std::chrono_literals;

TEST(Names, KeysLeaveOutCasePunctuationAndThenAccents) {
  EXPECT_EQ(name_key("Año de Alta"), "añodealta");
  EXPECT_EQ(unaccented_name_key("AÑO_de-alta"), "anodealta");
  EXPECT_EQ(unaccented_name_key("An\u0303o"), "ano");
}

TEST(Numbers, ASpellingProvesItsMarkOrLeavesItOpen) {
  EXPECT_EQ(parse_numeral("1.234,5")->proven_mark(), ',');
  EXPECT_EQ(parse_numeral("1 234,567")->proven_mark(), ',');
  EXPECT_EQ(parse_numeral("1,234,567")->proven_mark(), '.');
  EXPECT_EQ(parse_numeral("0.125")->proven_mark(), '.');
  EXPECT_EQ(parse_numeral("1.234")->proven_mark(), std::nullopt);
  EXPECT_TRUE(parse_numeral("1.234")->is_ambiguous());
  EXPECT_FALSE(parse_numeral("1234")->is_ambiguous());
}

TEST(Numbers, NoDigitIsLost) {
  EXPECT_EQ(parse_numeral("\u2212123\u00A0456\u00A0789\u00A0012\u00A0345\u00A0678,90")->plain(','),
            "-123456789012345678.90");
  EXPECT_EQ(parse_numeral("(4.50)")->plain('.'), "-4.50");
  EXPECT_EQ(parse_numeral("4,5-")->plain(','), "-4.5");
  EXPECT_EQ(parse_numeral(",5E-3")->plain(','), "0.5E-3");
  for (const char* text : {"1.2.3", "12,34.5", "1,,234", "1,234.5,6"})
    EXPECT_EQ(parse_numeral(text)->plain('.'), std::nullopt) << text;
}

TEST(Numbers, AUnitOrACurrencyStandsApart) {
  EXPECT_EQ(parse_numeral("12.5 km/h")->suffix, "km/h");
  EXPECT_EQ(parse_money("(S/ 1,200.50)")->amount, "-1,200.50");
  EXPECT_EQ(parse_money("-3,50 €")->currency, "€");
  for (const char* text : {"12", "$", "$1$", "about 3", "-$-3"}) EXPECT_FALSE(parse_money(text)) << text;
}

TEST(Dates, Spellings) {
  for (const char* cell :
       {"2024-03-15", "20240315", "15032024", "15/3/24", "Fri, 15 Mar 2024", "March 15th, 2024",
        "2024 mar 15", "15 de marzo de 2024", "15. März 2024", "15 mars 2024", "45366"}) {
    const std::optional<Stamp> stamp = parse_stamp(cell);
    ASSERT_TRUE(stamp && stamp->date) << cell;
    EXPECT_EQ(stamp->date->day(DateOrder::kDayFirst), cctz::civil_day(2024, 3, 15)) << cell;
  }
  for (const char* cell : {"15 jui 2024", "31/31/2024", "15 mar 09:30", "1013.2", "mar"})
    EXPECT_FALSE(parse_stamp(cell)) << cell;
}

TEST(Clocks, BareDigitsMeanWhatTheCallerSays) {
  EXPECT_FALSE(parse_clock("10", BareClock::kNothing));
  EXPECT_EQ(parse_clock("10", BareClock::kHourIfShort)->clock, 10h);
  EXPECT_EQ(parse_clock("10", BareClock::kHhmm)->clock, 10min);
  EXPECT_EQ(parse_clock("12:30a", BareClock::kNothing)->clock, 30min);
  EXPECT_FALSE(parse_clock("24:01", BareClock::kNothing));
}

TEST(Zones, AnAbbreviationIsOneOffsetAllYear) {
  const cctz::civil_second july(2024, 7, 1, 12);
  EXPECT_EQ(cctz::convert(july, *parse_zone("CET")), cctz::convert(july - 3600, cctz::utc_time_zone()));
  EXPECT_EQ(parse_offset("est"), -5h);
  EXPECT_EQ(parse_offset("ist"), std::nullopt);
}

TEST(Intervals, PartsKeepTheirSigns) {
  EXPECT_EQ(parse_interval("-1 years -2 mons +3 days -00:00:01.5"), (Interval{-14, 3, -1'500'000'000}));
  EXPECT_EQ(parse_interval("1 day, 0:00:02"), (Interval{0, 1, 2'000'000'000}));
  for (const char* text : {"", "1.5 days", "3 pears", "999999999:00:00"})
    EXPECT_FALSE(parse_interval(text)) << text;
}

}  // namespace
}  // namespace sibila::tabular
