#include "exports/values.h"

#include <algorithm>
#include <cmath>

#include "tabular/numbers.h"
#include "weather/units.h"

namespace pulso::exports {
namespace {

struct MarkEvidence {
  std::size_t points = 0;
  std::size_t commas = 0;

  void add(char mark) {
    points += mark == '.' ? 1 : 0;
    commas += mark == ',' ? 1 : 0;
  }
  /// 0 unless nearly all agree.
  char mark() const { return points > 10 * commas ? '.' : commas > 10 * points ? ',' : '\0'; }
};

/// With two digits before it, a thousands mark would give more than any measure reaches.
bool is_open_number(const tabular::Numeral& numeral) {
  return numeral.is_ambiguous() && numeral.body.find_first_of(".,") != 2 && numeral.exponent.empty();
}

/// The decimal mark that a measure spelt so must have, or 0.
char mark_shown(const tabular::Numeral& numeral) {
  if (!numeral.is_ambiguous() || is_open_number(numeral)) return numeral.proven_mark().value_or('\0');
  return numeral.body[numeral.body.find_first_of(".,")];
}

/// Spreadsheets keep a number as text behind an apostrophe. Brackets make a number negative in accounts,
/// but beside a measurement they mean doubt.
std::optional<tabular::Numeral> parse_cell(std::string_view folded) {
  tabular::take_prefix(folded, "'");
  if (folded.starts_with('(')) return std::nullopt;
  return tabular::parse_numeral(folded);
}

/// -9999 and its kin, in whatever unit.
bool is_sentinel(Measure measure, double value) {
  static constexpr std::array kNever{9999.0, 9999.9,  99999.0, 9900.0, 6999.0,
                                     7999.0, 32767.0, 32768.0, 3276.7, 3276.8};
  static constexpr std::array kNeverNegative{99.0, 99.9, 99.99, 999.0, 999.9, 999.99};
  if (std::ranges::count(kNever, std::abs(value)) > 0 || std::ranges::count(kNeverNegative, -value) > 0)
    return true;
  // KNMI's wind that keeps turning.
  if (measure == Measure::kWindDirection && value == 990) return true;
  return measure != Measure::kPressure && (value == 999 || value == 999.9);
}

double scale_of(const Column* column) {
  if (column == nullptr) return 1;
  if (column->says("tenths")) return 0.1;
  return column->says("tens") ? 10 : 1;
}

Result<char> given_mark(const std::string& flag) {
  if (flag.empty()) return '\0';
  if (is_among(flag, ". point dot")) return '.';
  if (is_among(flag, ", comma")) return ',';
  return invalid("--decimal takes point or comma, not {}", shown(flag));
}

}  // namespace

Result<CellReader> CellReader::make(const Sheet& sheet, const MeasureColumns& columns, const Options& options,
                                    Notes& notes) {
  CellReader reader;
  const char given = TRY(given_mark(options.decimal));
  reader.is_mark_given_ = given != 0;
  MarkEvidence in_file;
  PerMeasure<MarkEvidence> in_column;
  PerMeasure<const Row*> ambiguous;
  for (const Row& row : sheet.rows) {
    for (const MeasureInfo& info : kMeasures) {
      if (columns[info.measure] == nullptr) continue;
      const std::string cell = fold(row[columns[info.measure]->index]);
      if (info.measure == Measure::kWindDirection) reader.compass_.observe(cell);
      const auto numeral = parse_cell(cell);
      if (!numeral) continue;
      const char mark = mark_shown(*numeral);
      in_file.add(mark);
      in_column[info.measure].add(mark);
      if (mark == 0 && is_open_number(*numeral) && ambiguous[info.measure] == nullptr)
        ambiguous[info.measure] = &row;
    }
  }
  const char usual = given != 0 ? given : in_file.mark();
  for (const MeasureInfo& info : kMeasures) {
    reader.scales_[info.measure] = scale_of(columns[info.measure]);
    const char own = in_column[info.measure].mark();
    reader.marks_[info.measure] = given == 0 && own != 0 ? own : usual;
    if (const Row* row = ambiguous[info.measure]; row != nullptr && reader.marks_[info.measure] == 0) {
      return invalid(
          "line {}: {} may have a decimal mark or a thousands mark; give --decimal point or --decimal comma",
          row->line, shown((*row)[columns[info.measure]->index]));
    }
  }
  if (usual != 0) notes.push_back(fmt::format("decimal mark: {}", usual == ',' ? "comma" : "point"));
  return reader;
}

CellValue CellReader::read(Measure measure, std::string_view cell) const {
  const std::string text = fold(cell);
  const auto numeral = parse_cell(text);
  if (!numeral) {
    if (tabular::is_missing_mark(text)) return {};
    const bool is_calm = is_among(text, "calm calma calmo windstille") || text == "calm, no wind";
    if (measure == Measure::kWindDirection) {
      if (is_calm || is_among(text, "vrb var variavel") || text.starts_with("variable")) return {};
      if (const auto degrees = compass_.degrees(text)) return {degrees};
    }
    const bool is_wind = measure == Measure::kWindSpeed || measure == Measure::kWindGust;
    const bool is_rain = measure == Measure::kRain || measure == Measure::kRainToday;
    if ((is_wind && is_calm) || (is_rain && is_among(text, "t tr trace traza ip"))) return {0.0};
    return {.is_unreadable = true};
  }
  const char proven = is_mark_given_ ? '\0' : mark_shown(*numeral);
  auto number = numeral->value(proven != 0 ? proven : marks_[measure] == ',' ? ',' : '.');
  // Among tenths of a millimetre, -1 is a trace.
  if (measure == Measure::kRain && scales_[measure] < 1 && number == -1) return {0.0};
  // In tenths, -99 is a frost and 9999 a common pressure, so the scale comes before the sentinels.
  if (number && scales_[measure] != 1) number = units::tidy(*number * scales_[measure]);
  if (number && is_sentinel(measure, *number)) return {};
  if (numeral->suffix.empty() || (measure == Measure::kTemperature && numeral->suffix == "°"))
    return {.number = number, .is_unreadable = !number};
  const std::vector<std::string> words = name_words(numeral->suffix);
  const Unit* const unit = find_unit(measure, words);
  if (!number || unit == nullptr || (tags_of(words) & kUnknown) != 0) return {.is_unreadable = true};
  return {number, unit};
}

}  // namespace pulso::exports
