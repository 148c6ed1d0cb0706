#include "unit/pulso_exports/samples.h"

namespace pulso::exports {
namespace {

/// The temperature counts the rows.
std::string at_times(std::initializer_list<std::string_view> cells, std::string_view name = "Time") {
  std::string text = std::string(name) + ";Temp (°C)\n";
  int count = 0;
  for (const std::string_view cell : cells) text.append(cell).append(";" + std::to_string(++count) + "\n");
  return text;
}

TEST(Times, Spellings) {
  for (const std::string_view cell :
       {"2024-03-15T14:30:00Z", "2024-03-15 09:30", "2024-03-15 20:00:00+0530", "15/03/2024   9:30",
        "3/15/24 9:30 AM", "15.03.2024 15:30 MEZ", "15-Mar-2024 09:30", "March 15, 2024 9:30 a. m.",
        "15 de marzo de 2024 09:30", "202403150930", "20240315T143000Z", "1710513000", "1710513000000",
        "45366,3958333", "2024-03-15 14:30 +0000 UTC"}) {
    EXPECT_THAT(times(read(at_times({cell}))), ElementsAre("2024-03-15 14:30")) << cell;
  }
}

TEST(Times, ClocksInTheirOwnColumn) {
  EXPECT_THAT(times(read("Fecha;Hora;Temperatura\n2024-03-15;10;1\n2024-03-15;130;2\n2024-03-15;2400;3\n",
                         {.zone = "UTC"})),
              ElementsAre("2024-03-15 00:10", "2024-03-15 01:30", "2024-03-16 00:00"));
  EXPECT_THAT(times(read("Fecha;Hora;Temperatura\n2024-03-15 00:00:00;10;1\n", {.zone = "UTC"})),
              ElementsAre("2024-03-15 10:00"));
}

TEST(Times, DayAndMonthOrderNeedsEvidence) {
  const std::string open = at_times({"02/08/2022 15:30"});
  EXPECT_THAT(refusal(open), testing::AllOf(HasSubstr("line 2"), HasSubstr("--date-order")));
  EXPECT_EQ(times(read(open, {.date_order = "mdy"}))[0], "2022-02-08 20:30");
  EXPECT_EQ(times(read(at_times({"02/08/2022 15:30"}, "Date (dd/mm/yyyy)")))[0], "2022-08-02 20:30");
  EXPECT_EQ(times(read(at_times({"02/08/2022 15:30", "13/08/2022 15:30"})))[0], "2022-08-02 20:30");
  EXPECT_EQ(times(read(at_times({"02/08/2022 23:00", "02/09/2022 00:00"})))[0], "2022-02-09 04:00");
  EXPECT_EQ(times(read(at_times({"24/03/15 10:00", "24/03/16 10:00"})))[0], "2024-03-15 15:00");
  EXPECT_THAT(refusal(at_times({"13/08/2022 15:30", "08/14/2022 15:30"})), HasSubstr("--date-order"));
}

TEST(Times, TheFilesZoneComesFirst) {
  const Options madrid{.zone = "Europe/Madrid"};
  EXPECT_EQ(times(read(at_times({"2024-01-15 10:00"}), madrid))[0], "2024-01-15 09:00");
  EXPECT_EQ(times(read(at_times({"2024-01-15 10:00"}, "Hora (UTC-5)"), madrid))[0], "2024-01-15 15:00");
  EXPECT_EQ(times(read("Time zone: GMT+2\n" + at_times({"2024-01-15 10:00"}), madrid))[0],
            "2024-01-15 08:00");
  EXPECT_EQ(times(read("Exported at 11:00 UTC\n" + at_times({"2024-01-15 10:00"}), madrid))[0],
            "2024-01-15 09:00");
  EXPECT_THAT(read(at_times({"2024-01-15 10:00"})).notes,
              Contains(HasSubstr("America/Lima (the station's own")));
  EXPECT_THAT(refusal(at_times({"2024-01-15 10:00"}), {}), HasSubstr("--zone"));
  EXPECT_THAT(refusal(at_times({"2024-01-15 10:00"}), {.zone = "Mars/Olympus"}), HasSubstr("--zone"));
}

TEST(Times, EachRowMayNameItsZone) {
  EXPECT_THAT(times(read("Time,TZ,tmpc\n2023-11-05 01:30,EST,1\n2023-11-05 01:30,EDT,2\n")),
              ElementsAre("2023-11-05 05:30", "2023-11-05 06:30"));
}

TEST(Times, TheRepeatedHourStaysTwoInstants) {
  const Options dublin{.zone = "Europe/Dublin"};
  const Export hourly = read(
      at_times({"2022-10-30 00:00", "2022-10-30 01:00", "2022-10-30 01:00", "2022-10-30 02:00"}), dublin);
  EXPECT_THAT(times(hourly),
              ElementsAre("2022-10-29 23:00", "2022-10-30 00:00", "2022-10-30 01:00", "2022-10-30 02:00"));
  EXPECT_THAT(series(hourly), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(series(read(at_times({"2022-10-30 02:00", "2022-10-30 01:30", "2022-10-30 01:00",
                                    "2022-10-30 01:30", "2022-10-30 01:00", "2022-10-30 00:30"}),
                          dublin)),
              ElementsAre(6, 5, 4, 3, 2, 1));
  EXPECT_THAT(
      series(read(at_times({"2022-10-30 01:00", "2022-10-30 01:00", "2022-10-30 01:30", "2022-10-30 01:30"}),
                  dublin)),
      ElementsAre(1, 3, 2, 4));
}

TEST(Times, ImpossibleOnesAreSkipped) {
  const Export file = read(
      at_times({"2022-03-27 00:30", "2022-03-27 01:30", "2022-02-30 10:00", "2022-03-28 25:00", "Total"}),
      {.zone = "Europe/Dublin"});
  EXPECT_THAT(series(file), ElementsAre(1));
  EXPECT_THAT(lines(file.skipped), ElementsAre(3, 4, 5, 6));
}

TEST(Times, DatesAloneAreRefused) {
  EXPECT_THAT(refusal(at_times({"2024-01-15", "2024-01-16"}, "Date")), HasSubstr("--time-column"));
}

TEST(Times, OneReadingToAnInstant) {
  const Export file = read(at_times({"2024-01-15 10:00", "2024-01-15 09:00", "2024-01-15 10:00"}));
  EXPECT_THAT(series(file), ElementsAre(2, 1));
  EXPECT_THAT(lines(file.skipped), ElementsAre(4));
  const std::string_view same = "2024-01-15 10:00";
  EXPECT_THAT(refusal(at_times({same, same, same, same})), HasSubstr("--station-column"));
}

TEST(Stations, SeveralNeedTheirColumnNamed) {
  const std::string text =
      "origin,time,tmpc\nAAA,2024-01-15 10:00,1\nBBB,2024-01-15 11:00,2\nbbb,2024-01-15 12:00,3\n";
  EXPECT_THAT(refusal(text), HasSubstr("--station-column"));
  EXPECT_THAT(series(read(text, {.station = "Bbb", .station_column = "origin"})), ElementsAre(2, 3));
  EXPECT_THAT(read(text, {.station_column = "1"}).stations,
              ElementsAre(testing::Key("AAA"), testing::Key("BBB")));
  EXPECT_THAT(refusal(text, {.zone = "UTC", .station = "CCC", .station_column = "origin"}),
              HasSubstr("\"AAA\", \"BBB\""));
}

}  // namespace
}  // namespace pulso::exports
