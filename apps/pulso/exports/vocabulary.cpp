#include "exports/vocabulary.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "exports/notes.h"
#include "exports/unit.h"

namespace pulso::exports {
namespace {

constexpr auto kWords = std::to_array<std::pair<Tags, std::string_view>>({
    {kHeat, "temp temperature temperatura temperatur temperatuur tmp tair"},
    {kHeat | kOutdoor, "drybulb"},
    {kMoisture,
     "hum humi humid humidity humedad umidade humidade umid umi feuchte feuchtigkeit humidite umidita "
     "vochtigheid fuktighet rh rhum"},
    {kBarometer,
     "pressure press pres presion pressao pression pressione druk lufttryck druck bar baro barom altimeter "
     "bp"},
    {kBarometer | kSeaLevel, "barometer barometro slp qff qnh"},
    {kWind, "wind viento vento vent vind wspd wspeed ws wv wnd"},
    {kSpeed,
     "speed spd strength velocidad velocidade vel geschwindigkeit vitesse velocita snelheid hastighet"},
    {kGust,
     "gust gusts racha rachas rafaga rafagas rajada raj boe boen boee boeen rafale rafales raffica "
     "windstoot"},
    {kBearing,
     "dir wd wdir direction direccion direcao direccao richtung direzione richting riktning bearing angle"},
    {kPrecipitation,
     "rain rainfall precip precipitation precipitacion precipitacao prec prcp lluvia chuva "
     "niederschlag niederschlags regen precipitations pluie pioggia precipitazione neerslag nederbord "
     "nederbordsmangd"},
    {kDate, "date fecha data datum"},
    {kTime, "time timestamp ts valid epoch unix zeit zeitstempel zeitpunkt tiempo instante tid tijd"},
    {kYear, "year yr yyyy annee yearly ano anio anual jahr jahres"},
    {kMonth, "month mo mois monthly mes mensual mensal monat monats"},
    {kDay, "day dy jour daily today dia diaria diario hoy hoje tag tages heute"},
    {kHour, "hour hh heure ora hourly hr hora horaria horario stunde uhrzeit"},
    {kDayOfYear, "doy dayofyear julian"},
    {kMinute, "minute minuto"},
    {kMinute | kLow, "min"},
    {kStation, "station stations estacion estacao stn origin site icao location"},
    {kOutdoor,
     "out outdoor outside ext exterior externa external aussen air aire ar luft lucht aria exterieure "
     "esterna buiten dry seco ambient "
     "ambiente"},
    {kIndoor, "indoor inside int interior interna internal innen interieure binnen room raum"},
    {kIn, "in"},
    {kHigh, "hi high max maximum maxima maximo maximal maximale peak hoechst hochst spitze"},
    {kLow, "lo low minimum minima minimo minimal minimale tiefst"},
    {kDew, "dew dewp dewpt dwpt tdew rosee rugiada dauwpunt rocio orvalho taupunkt"},
    {kOther,
     "chill feel feels felt app apparent aparente sensacion sensacao gefuhlte gefuehlte heat index "
     "indice soil suelo solo boden erdboden grass water agua wasser wet humedo umido leaf extra rate "
     "intensidad intensidade run trend tendency tendencia tendenz vapor vapour dampf week weekly "
     "event storm previous vergangener battery batt cpu flag quality qc snow sunrise sunset solar "
     "mmh mmhr inhr samp panel ptemp logger std stdev sd tmx tmn change source uncert"},
    {kSeaLevel, "sea mar msl meereshoehe meereshohe rel relativ relatieve relative relativa relativer"},
    {kAbsolute, "abs absolute absoluta absoluter"},
    {kTotal, "total accum accumulated accumulation acumulada acumulado"},
    {kZone, "zone timezone tz offset zona huso fuso zeitzone"},
    {kUtc, "utc gmt"},
    {kPlain,
     "a above compass true one du lst predominant prevailing setting standard tens tenths wvt act actual "
     "aktuell aktuelle al "
     "amount ao at atm atmosferica atmospheric auf aut "
     "average avg barometric barometrica bulb bulbo cod code codigo current da de del der do during "
     "e el em en ground hoehe hohe id ins inst instantanea la last letzte level local mean measured "
     "med media medio menge mess mittel mittlere name nivel nome nombre obs observed of oficial "
     "point promedio pt punto reading reduced sensor smp sum surface the to tot ultima valor value weather "
     "wert y"},
});

/// Whole names that are codes: those of airports, of Campbell's loggers, of DWD and of AEMET.
constexpr auto kCodes = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"t ta", "temp"},
    {"airtc", "air temp c"},
    {"airtf", "air temp f"},
    {"wsmss", "wind ms"},
    {"wsmphs", "wind mph"},
    {"winddird1", "wind direction"},
    {"pmbar phpa", "pressure hpa"},
    {"tttu tt10", "air temp c"},
    {"relh hr ur rf rftu rf10", "humidity"},
    {"dwpf", "dew f"},
    {"dwpc", "dew c"},
    {"drct dd10 dv", "wind direction"},
    {"sknt", "wind knots"},
    {"sped", "wind mph"},
    {"ff10", "wind ms"},
    {"fx10", "gust ms"},
    {"alti", "altimeter inhg"},
    {"mslp", "sea pressure hpa"},
    {"baromin", "barometer inhg"},
    {"p0 pp10", "pressure hpa"},
    {"p01i rainin", "hourly rain inches"},
    {"p01m r1", "hourly rain mm"},
    {"rws10", "rain mm"},
    {"messdatum", "date utc"},
    {"fint", "time utc"},
    {"idema", "station"},
});

using Dictionary = std::map<std::string_view, Tags, std::less<>>;

const Dictionary& dictionary() {
  static const Dictionary known = [] {
    Dictionary words;
    for (const Unit& unit : all_units()) {
      for (const std::string_view word : split_words(unit.spellings)) words[word] = kPlain;
    }
    for (const auto& [tags, list] : kWords) {
      for (const std::string_view word : split_words(list)) words[word] = tags;
    }
    return words;
  }();
  return known;
}

/// The fewest known words that make up `word`, or else the word itself.
std::vector<std::string_view> split_compound(std::string_view word) {
  constexpr std::size_t kLongestCompound = 40;
  if (word.size() > kLongestCompound || dictionary().contains(word)) return {word};
  std::vector<std::vector<std::string_view>> best(word.size() + 1);
  for (std::size_t end = 1; end <= word.size(); ++end) {
    for (std::size_t start = 0; start < end; ++start) {
      const std::string_view piece = word.substr(start, end - start);
      // Short words would spell almost anything.
      const bool may_join = piece.size() > 2 || is_among(piece, "in hi lo of id rh") ||
                            (end == word.size() && is_among(piece, "c f mm mb ms kt"));
      if (!may_join || (start > 0 && best[start].empty()) || !dictionary().contains(piece)) continue;
      if (!best[end].empty() && best[end].size() <= best[start].size() + 1) continue;
      best[end] = best[start];
      best[end].push_back(piece);
    }
  }
  return best.back().empty() ? std::vector{word} : best.back();
}

std::string spell_signs(std::string text) {
  static constexpr auto kSigns =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"°", " deg "},
                                                                    {"%", " pct "},
                                                                    {"l/m2", " mm "},
                                                                    {"meters/second", " ms "},
                                                                    {"miles/hour", " mph "},
                                                                    {"kilometers/hour", " kmh "},
                                                                    {"ø", " deg "},
                                                                    {"(10s ", " tens "},
                                                                    {"(0.1 ", " tenths "},
                                                                    {"(in 0.1 ", " tenths "},
                                                                    {"(1/10 ", " tenths "},
                                                                    {"_set_1", " "},
                                                                    {"day of year", " doy "},
                                                                    {"<br>", " "},
                                                                    {"<br />", " "},
                                                                    {"\uFFFD", " "}});
  for (const auto& [sign, word] : kSigns) {
    for (std::size_t at = text.find(sign); at != std::string::npos; at = text.find(sign, at))
      text.replace(at, sign.size(), word);
  }
  // HOBO's channel, as in "Ch: 1 - Temperature".
  if (text.starts_with("ch:")) text.erase(0, text.find('-') + 1);
  // "Temperatur in °C" is not indoors.
  const std::size_t in = text.find(" in ");
  if (in != std::string::npos) {
    const std::string_view rest = sibila::trim(std::string_view(text).substr(in + 4));
    if (!rest.empty() && tabular::is_letter(rest[0]) && !rest.starts_with("hg")) text.erase(in, 3);
  }
  return text;
}

/// A remark such as "(LGR S/N: 12, LBL: Roof air)" names a device, so only the words that say something stay.
std::string without_device_remark(const std::string& text) {
  const std::size_t start = text.rfind('(');
  if (start == std::string::npos || text.find(": ", start) == std::string::npos) return text;
  std::string kept = text.substr(0, start);
  for (const std::string_view word : split_words(std::string_view(text).substr(start))) {
    const auto known = dictionary().find(word);
    if (known != dictionary().end() && (known->second & (kOutdoor | kIndoor | kOther)) != 0)
      kept.append(" ").append(word);
  }
  return kept;
}

/// The height of a standard sensor, or the span of a standard mean.
bool is_standard_setting(std::string_view number, std::string_view unit) {
  if (number == "1") return unit == "minute";
  return is_among(number, "2 10") && is_among(unit, "m meter meters metros min minute minutes");
}

}  // namespace

std::vector<std::string> name_words(std::string_view name) {
  constexpr std::size_t kLongestName = 300;
  const std::string text = spell_signs(without_device_remark(fold(name.substr(0, kLongestName))));
  std::vector<std::string_view> parts = split_words(text);
  // A code may have its unit after it.
  for (std::size_t count = std::min<std::size_t>(parts.size(), 3); count > 0; --count) {
    std::string code;
    for (std::size_t i = 0; i < count; ++i) code += parts[i];
    const auto found =
        std::ranges::find_if(kCodes, [&](const auto& row) { return is_among(code, row.first); });
    // "Rain (in)" is not the code rainin.
    if (found == kCodes.end() || (count > 1 && parts[1] == "in")) continue;
    const std::vector<std::string_view> meaning = split_words(found->second);
    parts.erase(parts.begin(), parts.begin() + static_cast<std::ptrdiff_t>(count));
    parts.insert(parts.begin(), meaning.begin(), meaning.end());
    break;
  }
  std::vector<std::string> words;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::string_view next = i + 1 < parts.size() ? parts[i + 1] : "";
    const std::string pair = std::string(parts[i]).append(next);
    if (is_standard_setting(parts[i], next)) {
      ++i;
    } else if (!next.empty() &&
               is_among(pair, "kmh kmhr ms msec mph hpa kpa inhg mmhg mmh mmhr inhr drybulb")) {
      words.push_back(pair);
      ++i;
    } else {
      for (const std::string_view word : split_compound(parts[i])) words.emplace_back(word);
    }
  }
  return words;
}

Tags tags_of(const std::vector<std::string>& words) {
  Tags tags = 0;
  for (const std::string& word : words) {
    const auto found = dictionary().find(word);
    tags |= found == dictionary().end() ? kUnknown : found->second;
  }
  return tags;
}

}  // namespace pulso::exports
