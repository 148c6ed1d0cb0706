#include <algorithm>
#include <numeric>
#include <random>

#include <fmt/format.h>

#include "unit/pulso_exports/samples.h"

namespace pulso::exports {
namespace {

using namespace std::string_literals;

TEST(Saving, AByteOrderMarkIsNoPartOfTheFirstName) {
  for (const char* encoding : {"UTF-8", "UTF-16LE", "UTF-16BE"}) {
    const std::string bytes = encoded("\uFEFF\"when\",tmpc\n2024-01-15 10:00,4\n", encoding);
    EXPECT_THAT(series(read(bytes, {.time_column = "when"})), ElementsAre(4)) << encoding;
  }
}

TEST(Saving, PaddedNamesSemicolonsAndDecimalCommas) {
  const Export file =
      read("  Date ; Temperature  ; Humidity \n02/08/2022    15:30; 28,9 ;40\n", {.date_order = "dmy"});
  EXPECT_THAT(times(file), ElementsAre("2022-08-02 20:30"));
  EXPECT_THAT(series(file), ElementsAre(28.9));
}

TEST(Saving, DamagedLinesAreReportedAndTheRestRead) {
  const Export file = read(
      "time,tmpc,relh\n2024-01-15 10:00,1,50\n\0\0\0\0\n2024-01-15 11:00,2\0\0,50\n2024-01-15 12:00,\"3,50\n"
      "2024-01-15 13:00,4,5,50\n\n2024-01-15 14:00,5,50\n2024-01-15 15:00,6"s);
  EXPECT_THAT(series(file), ElementsAre(1, 5));
  EXPECT_THAT(lines(file.skipped), ElementsAre(3, 4, 5, 6, 9));
  EXPECT_THAT(file.skipped[0].reason, HasSubstr("NUL"));
}

TEST(Saving, JoinedFilesMustShareTheirHeader) {
  const std::string first = "time,tmpc\n2024-01-15 10:00,1\n";
  const Export file = read(first + "\uFEFFtime,tmpc\n2024-01-15 11:00,2\n");
  EXPECT_THAT(series(file), ElementsAre(1, 2));
  EXPECT_THAT(lines(file.skipped), IsEmpty());
  EXPECT_THAT(refusal(first + "time,tmpf\n2024-01-15 11:00,40\n"), HasSubstr("line 3"));
}

TEST(Saving, WhatIsNoTableIsRefused) {
  EXPECT_THAT(refusal(""), HasSubstr("empty"));
  EXPECT_THAT(refusal("time,tmpc\n"), HasSubstr("no rows of data"));
  EXPECT_THAT(refusal("PK\x03\x04 and so on"), HasSubstr("CSV"));
  EXPECT_THAT(refusal("only words\nand more\n"), HasSubstr("--separator"));
  EXPECT_THAT(refusal("time,tmpc\n", {.encoding = "runes"}), HasSubstr("--encoding"));
}

TEST(Saving, ProgressRisesToOne) {
  std::vector<double> steps;
  ASSERT_TRUE(
      read_export("time,tmpc\n2024-01-15T10:00Z,1\n", {}, [&](double step) { steps.push_back(step); }));
  EXPECT_TRUE(std::ranges::is_sorted(steps));
  EXPECT_EQ(steps.back(), 1);
}

class RandomSaver {
 public:
  explicit RandomSaver(unsigned seed) : random_(seed) {}

  /// Two days of half-hours, through Berlin's autumn clock change.
  std::vector<Reading> invent() {
    std::vector<Reading> all(96);
    Instant time = Date(std::chrono::year(2023) / 10 / 28);
    for (Reading& reading : all) {
      reading.time = time += std::chrono::minutes(30);
      if (below(10) > 0) reading[Measure::kTemperature] = (below(600) - 200) / 10.0;
      if (below(10) > 0) reading[Measure::kHumidity] = 5 + below(96);
      reading[Measure::kPressure] = (9800 + below(500)) / 10.0;
    }
    return all;
  }

  std::string save(std::vector<Reading> all) {
    separator_ = pick({",", ";", "\t", "|"});
    quotes_all_ = below(3) == 0;
    line_end_ = std::string(below(4) == 0 ? separator_ : "") + pick({"\n", "\r\n", "\r"});
    std::ranges::shuffle(order_, random_);
    if (below(2) == 0) std::ranges::reverse(all);
    const std::string date = pick({"%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%y", "%d %b %Y", "%Y%m%d"});
    const std::string clock = pick({"%H:%M", "%H:%M:%S", "%I:%M %p", "%H:%M%Ez", "%H%M"});
    const std::string missing = pick({"", "NA", "S/D", "---", "-9999"});
    const char mark = below(2) == 0 ? ',' : '.';
    const bool is_fahrenheit = below(2) == 0;
    const auto number = [&](std::optional<double> value) {
      std::string text = value ? fmt::format("{:g}", *value) : missing;
      std::ranges::replace(text, '.', mark);
      return text;
    };

    std::string text =
        pick({"", "Estación Norte\n\n", "Station:;Nord\nHöhe:;52,5\n", "# exported 2023-11-01\n"});
    text += line({pick({"Date", "FECHA", "Data", "Datum"}), pick({"Time", "Hora", "Uhrzeit"}),
                  std::string(pick({"Temperature", "temperatura del aire", "Außentemperatur", "outTemp"})) +
                      (is_fahrenheit ? " (°F)" : " [°C]"),
                  pick({"Humidity", "Humedad relativa (%)", "UMIDADE", "Luftfeuchte"}),
                  pick({"Pressure (hPa)", "Presión", "Pressão (mB)", "Luftdruck"}),
                  pick({"Indoor temperature", "Punto de rocío (°C)", "Temp. máx."})});
    cctz::time_zone berlin;
    cctz::load_time_zone("Europe/Berlin", &berlin);
    for (const Reading& reading : all) {
      std::optional<double> degrees = reading[Measure::kTemperature];
      if (degrees && is_fahrenheit) degrees = (std::round(*degrees * 10) * 18 + 3200) / 100;
      text += line({cctz::format(date, reading.time, berlin), cctz::format(clock, reading.time, berlin),
                    number(degrees), number(reading[Measure::kHumidity]), number(reading[Measure::kPressure]),
                    "21"});
      if (below(30) == 0) text += line({});
    }
    const std::string encoding = pick({"UTF-8", "UTF-16LE", "UTF-16BE", "latin1"});
    return encoded(encoding != "latin1" && below(2) == 0 ? "\uFEFF" + text : text, encoding.c_str());
  }

 private:
  int below(std::size_t limit) { return static_cast<int>(random_() % limit); }
  const char* pick(std::initializer_list<const char*> choices) {
    return choices.begin()[below(choices.size())];
  }

  std::string line(const std::array<std::string, 6>& cells) const {
    std::string text;
    for (const std::size_t i : order_) {
      if (i != order_[0]) text += separator_;
      text += quotes_all_ || cells[i].contains(separator_) ? '"' + cells[i] + '"' : cells[i];
    }
    return text + line_end_;
  }

  std::mt19937 random_;
  std::string separator_;
  std::string line_end_;
  bool quotes_all_ = false;
  std::array<std::size_t, 6> order_{0, 1, 2, 3, 4, 5};
};

TEST(Saving, TheSameReadingsSavedInAnyOrdinaryWayReadTheSame) {
  for (unsigned seed = 0; seed < 500; ++seed) {
    RandomSaver saver(seed);
    const std::vector<Reading> expected = saver.invent();
    const auto file = read_export(saver.save(expected), {.zone = "Europe/Berlin"});
    ASSERT_TRUE(file) << "seed " << seed << ": " << file.error().message;
    ASSERT_TRUE(readings(*file) == expected)
        << "seed " << seed << ": " << testing::PrintToString(file->notes);
    ASSERT_EQ(file->skipped.size() + file->dropped.size(), 0) << "seed " << seed;
  }
}

}  // namespace
}  // namespace pulso::exports
