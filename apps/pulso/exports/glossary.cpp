#include "exports/glossary.h"

#include <algorithm>
#include <array>

namespace pulso::exports {
namespace {

// LST is local standard time, without the summer's hour. "extra" leaves a column out.
constexpr auto kGlossaries = std::to_array<Glossary>({
    {"Argentina's SMN", "FECHA|HORA|PNM|DD|FF",
     "PNM=sea pressure hpa|DD=wind direction|FF=wind kmh|TEMP=air temp c"},
    {"Australia's Bureau of Meteorology", "aifstime_utc|local_date_time_full",
     "aifstime_utc=time utc|local_date_time=extra|local_date_time_full=extra|air_temp=air temp c|"
     "rain_trace=daily rain mm|wind_dir=wind direction"},
    {"Australia's Bureau of Meteorology", "Year Month Day Hour Minutes in YYYY|HH24",
     "Year Month Day Hour Minutes in YYYY=year|MM=month|DD=day|HH24=hour|MI format in Local time=minute|"
     "MI format in Local standard time=minute lst|MI format in Universal coordinated time=minute utc|"
     "Precipitation since last (AWS) observation in mm=rain mm|"
     "Precipitation since 9am local time in mm=daily rain mm"},
    {"DWD", "STATIONS_ID|MESS_DATUM",
     "F=wind ms|D=wind direction|FF=wind ms|DD=wind direction|FX_911=gust ms|P=sea pressure hpa|"
     "TT=air temp c|TT_STD=air temp c|RF_STD=humidity|P_STD=pressure hpa"},
    {"Environment Canada", "Date/Time|Temp Flag|Hmdx", "Date/Time=time lst"},
    {"KNMI", "STN|YYYYMMDD|HH",
     "STN=station|YYYYMMDD=date utc|HH=hour utc|DD=wind direction|FH=wind tenths ms|FF=wind speed tenths ms|"
     "FX=gust tenths ms|T=air temp tenths c|RH=hourly rain tenths mm|P=sea pressure tenths hpa|U=humidity"},
    {"Met Éireann", "date|ind|wetb",
     "date=date utc|rain=hourly rain mm|temp=air temp c|msl=sea pressure hpa|wdsp=wind knots|"
     "wddir=wind direction"},
    {"Météo-France", "NUM_POSTE|AAAAMMJJHH",
     "NUM_POSTE=station|AAAAMMJJHH=time utc|ALTI=extra|RR1=hourly rain mm|FF=wind ms|DD=wind direction|"
     "QFF=extra|FXI=gust ms|T=air temp c|U=humidity|PMER=sea pressure hpa|PSTAT=station pressure hpa"},
    {"MeteoSwiss", "station_abbr|reference_timestamp",
     "station_abbr=station|reference_timestamp=time utc|tre200s0=air temp c|ure200s0=humidity|"
     "prestas0=station pressure hpa|pp0qffs0=sea pressure hpa|fkl010z0=wind ms|fkl010z1=gust ms|"
     "dkl010z0=wind direction|rre150z0=rain mm|"
     "tre200h0=air temp c|ure200h0=humidity|prestah0=station pressure hpa|pp0qffh0=sea pressure hpa|"
     "fkl010h0=wind ms|fkl010h1=gust ms|dkl010h0=wind direction|rre150h0=rain mm"},
    {"Meteostat", "temp|dwpt|rhum|wpgt", "prcp=hourly rain|wpgt=gust|pres=sea pressure", "km/h"},
    {"NOAA's buoys", "MM|DD|hh|WSPD|ATMP",
     "YY=year utc|YYYY=year utc|MM=month|DD=day|hh=hour|mm=minute|WDIR=wind direction|WSPD=wind ms|"
     "GST=gust ms|PRES=sea pressure hpa|BAR=sea pressure hpa|ATMP=air temp c|WTMP=extra|PTDY=extra"},
    {"NOAA's Local Climatological Data", "DATE|HourlyDryBulbTemperature",
     "DATE=date lst|DailyPrecipitation=extra"},
    {"NREL's typical years", "Dry-bulb (C)|Dry-bulb source",
     "Time (HH:MM)=time lst|Lprecip depth (mm)=hourly rain mm"},
    {"NREL's solar database", "Minute|DHI|Temperature|Wind Speed",
     "Temperature=air temp c|Wind Speed=wind ms"},
    {"Pulso", "ts|lluvia|lluvia_caida", "lluvia_caida=extra"},
    {"PVGIS", "T2m|WS10m", "T2m=air temp c|WS10m=wind ms|WD10m=wind direction|SP=station pressure pa"},
    {"rp5", "T|Po|U|Ff",
     "T=air temp c|Po=station pressure mmhg|P=sea pressure mmhg|Pa=extra|U=humidity|Ff=wind ms|ff10=gust ms|"
     "DD=wind direction|RRR=rain of several hours mm"},
    {"Visual Crossing", "datetime|precipprob|stations", "stations=extra"},
});

/// Without the mark of a comment before it, or a width such as [80] after it.
std::string_view bare_code(std::string_view name) {
  tabular::take_any_of(name, "# ");
  return name.substr(0, name.find('['));
}

std::string_view take_item(std::string_view& list) {
  const std::string_view item = tabular::take_while(list, [](char c) { return c != '|'; });
  tabular::take_prefix(list, "|");
  return item;
}

bool has_code(const Row& row, std::string_view code) {
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (bare_code(row[i]) == code) return true;
  }
  return false;
}

}  // namespace

std::optional<std::string_view> Glossary::meaning_of(std::string_view name) const {
  for (std::string_view rest = entries; !rest.empty();) {
    std::string_view entry = take_item(rest);
    if (tabular::take_prefix(entry, bare_code(name)) && tabular::take_prefix(entry, "=")) return entry;
  }
  return std::nullopt;
}

const Glossary* find_glossary(const Row& row) {
  const auto* found = std::ranges::find_if(kGlossaries, [&](const Glossary& glossary) {
    for (std::string_view rest = glossary.signature; !rest.empty();) {
      if (!has_code(row, take_item(rest))) return false;
    }
    return true;
  });
  return found == kGlossaries.end() ? nullptr : found;
}

std::optional<std::string> find_in_legend(std::span<const Row> titles, std::string_view name) {
  constexpr std::size_t kMostCells = 4;
  for (const Row& title : titles) {
    std::string_view rest = title[0];
    tabular::take_any_of(rest, "# ");
    if (name.empty() || !tabular::take_prefix(rest, name)) continue;
    // The meaning follows a colon, a sign, a gap, or the cell's end.
    const std::string_view gap = tabular::take_any_of(rest, " \t:=-");
    if (!rest.empty() && gap.size() < 2 && gap != ":" && gap != "=") continue;
    std::string meaning(rest);
    for (std::size_t i = 1; i < std::min(title.size(), kMostCells); ++i) meaning.append(" ").append(title[i]);
    return meaning.substr(0, meaning.find(')'));
  }
  return std::nullopt;
}

}  // namespace pulso::exports
