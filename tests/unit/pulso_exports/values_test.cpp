#include "unit/pulso_exports/samples.h"

namespace pulso::exports {
namespace {

/// Puts an hourly time before each row.
std::string hourly(std::string_view header, const std::vector<std::string>& rows) {
  std::string text = "Time;" + std::string(header) + "\n";
  cctz::civil_hour hour(2024, 1, 15, 0);
  for (const std::string& row : rows)
    text += testing::PrintToString(cctz::civil_second(hour++)) + ";" + row + "\n";
  return text;
}

TEST(Values, SentinelsAreMissingBeforeConversion) {
  const Export file = read(hourly("tempf;humidity", {"-9999;40", "50;-9999", "-99.9;N/A", "--;45"}));
  EXPECT_THAT(series(file), ElementsAre(kNone, 10, kNone));
  EXPECT_THAT(series(file, Measure::kHumidity), ElementsAre(40, kNone, 45));
  EXPECT_THAT(lines(file.skipped), ElementsAre(4));
  EXPECT_THAT(lines(file.dropped), IsEmpty());
}

TEST(Values, ABadOneLeavesTheRestOfItsRow) {
  const Export file = read(hourly("Temp (°C);Hum", {"80;40", "2x1;41", "−3,5;140", "1.2.3;42", "5 mm;43"}));
  EXPECT_THAT(series(file), ElementsAre(kNone, kNone, -3.5, kNone, kNone));
  EXPECT_THAT(lines(file.dropped), ElementsAre(2, 3, 4, 5, 6));
}

TEST(Values, ThousandsNeedEvidence) {
  const std::string open = hourly("Temp (°C);Pressure (hPa)", {"20;1.013"});
  EXPECT_THAT(refusal(open), testing::AllOf(HasSubstr("\"1.013\""), HasSubstr("--decimal")));
  EXPECT_THAT(series(read(open, {.decimal = "comma"}), Measure::kPressure), ElementsAre(1013));
  EXPECT_THAT(series(read(hourly("Temp (°C);Pressure (hPa)", {"20,5;1.013", "20;1 012,5", "20;1e3"})),
                     Measure::kPressure),
              ElementsAre(1013, 1012.5, 1000));
}

TEST(Values, UnitsComeFromRowsCellsAndFlags) {
  EXPECT_THAT(series(read("Time;Temp\n;°F\n2024-01-15 10:00;41\n")), ElementsAre(5));
  EXPECT_THAT(series(read(hourly("Temp", {"41 °F", "6°C"}))), ElementsAre(5, 6));
  Options options{.zone = "UTC"};
  options.units[Measure::kTemperature] = "F";
  EXPECT_THAT(series(read(hourly("Temp (°C)", {"41"}), options)), ElementsAre(5));
  options.units[Measure::kTemperature] = "mm";
  EXPECT_THAT(refusal(hourly("Temp", {"41"}), options), HasSubstr("--temperature-unit takes °C, °F, K"));
}

TEST(Values, AnUnstatedUnitNeedsEvidence) {
  EXPECT_THAT(series(read(hourly("temp", {"68"}))), ElementsAre(20));
  EXPECT_THAT(series(read(hourly("temp;dewp;humid", {"41;32;70"}))), ElementsAre(5));
  EXPECT_THAT(series(read(hourly("temp;dewp;humid", {"41;32;61"}))), ElementsAre(41));
  EXPECT_THAT(read(hourly("temp", {"35"})).notes, Contains(HasSubstr("in °C (no unit is given")));
  EXPECT_THAT(refusal(hourly("temp", {"35"}), {.zone = "America/Chicago"}), HasSubstr("--temperature-unit"));
  EXPECT_THAT(refusal(hourly("Temp (°C);Wind speed", {"5;7"})), HasSubstr("--wind-unit"));
}

TEST(Values, ATotalIsNoEvidence) {
  EXPECT_THAT(series(read(hourly("temp", {"68", "77"}) + "Total;145\n")), ElementsAre(20, 25));
}

TEST(Values, RainInInchesIsNotTheLastHours) {
  EXPECT_THAT(series(read("Time,Rain (in)\n2024-01-15 10:00,1\n2024-01-15 10:05,0\n"), Measure::kRain),
              ElementsAre(25.4, 0));
}

TEST(Values, TheLetterOFollowsTheColumnsLanguage) {
  EXPECT_THAT(series(read(hourly("Windrichtung", {"NO", "W"})), Measure::kWindDirection),
              ElementsAre(45, 270));
  EXPECT_THAT(series(read(hourly("Dirección", {"NO", "E"})), Measure::kWindDirection), ElementsAre(315, 90));
}

TEST(Values, RainThatHardlyFallsIsARunningTotal) {
  std::vector<std::string> rows(30);
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = std::to_string(i / 2);
  const Reading last = readings(read(hourly("Rain (mm)", rows))).back();
  EXPECT_EQ(last[Measure::kRainToday], 14);
  EXPECT_EQ(last[Measure::kRain], kNone);
}

TEST(Columns, OtherTemperaturesAreNeverTheAirs) {
  for (const std::string name :
       {"Indoor temperature", "Temperatura interior", "Innentemperatur", "Dew point temperature",
        "Temp. máx.", "TempMin", "Soil temp", "Temperatura del suelo", "Gefühlte Temperatur",
        "apparent_temperature", "Wet bulb temperature", "Daily mean temperature", "Sea temperature"}) {
    EXPECT_THAT(series(read(hourly(name + " (°C);Humidity", {"20;50"}))), ElementsAre(kNone)) << name;
  }
}

TEST(Columns, DoubtIsRefusedAndAFlagCuresIt) {
  for (const char* header :
       {"Greenhouse temp (°C);Hum", "Temp (°C);Temperature (°C)", "Tempin (°C);Hum", "a;b"}) {
    const std::string text = hourly(header, {"20;21"});
    EXPECT_THAT(refusal(text), HasSubstr("--temperature-column")) << header;
    Options options;
    options.columns[Measure::kTemperature] = "2";
    EXPECT_THAT(series(read(text, options)), ElementsAre(20)) << header;
  }
}

}  // namespace
}  // namespace pulso::exports
