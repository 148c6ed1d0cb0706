#include "tabular/aligned.h"

#include <algorithm>

#include "tabular/words.h"

namespace sibila::tabular {
namespace {

using Span = AlignedColumns::Span;

struct PlacedWord {
  std::string_view text;
  Span span;
};

std::size_t count_characters(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xC0) != 0x80; });
}

/// A clock and its AM or PM are one word.
std::vector<PlacedWord> place_words(std::string_view line) {
  constexpr std::string_view kGaps = " \t\r\n";
  std::vector<PlacedWord> words;
  for (std::size_t place = take_any_of(line, kGaps).size(); !line.empty();
       place += take_any_of(line, kGaps).size()) {
    const std::string_view text = take_while(line, [&](char c) { return !kGaps.contains(c); });
    const std::size_t start = place;
    place += count_characters(text);
    if (!words.empty() && is_among(text, "a p am pm AM PM") && words.back().text.contains(':')) {
      words.back().text = {words.back().text.begin(), text.end()};
      words.back().span.end = place;
    } else {
      words.push_back({text, {start, place}});
    }
  }
  return words;
}

bool is_row_of_numbers(const std::vector<PlacedWord>& words) {
  const auto has_no_letter = [](const PlacedWord& word) {
    return std::ranges::none_of(word.text, is_letter);
  };
  return words.size() > 1 && std::ranges::any_of(words[0].text, is_digit) &&
         2 * std::ranges::count_if(words, has_no_letter) >= std::ssize(words);
}

/// In a row of numbers, words with one space between them are one text, such as a place's name.
std::vector<Span> spans_of_cells(const std::vector<PlacedWord>& words) {
  std::vector<Span> spans;
  bool was_text = false;
  for (const PlacedWord& word : words) {
    const bool is_text = is_letter(word.text[0]);
    if (!is_text || !was_text || word.span.start > spans.back().end + 1) spans.push_back(word.span);
    spans.back().end = word.span.end;
    was_text = is_text;
  }
  return spans;
}

}  // namespace

AlignedColumns::AlignedColumns(std::string_view text) {
  constexpr std::size_t kBytesSurveyed = 1 << 16;
  std::vector<Span> spans;
  std::size_t most_cells = 0;
  for (text = text.substr(0, kBytesSurveyed); !text.empty();) {
    const std::string_view line = text.substr(0, *line_size(text, true));
    text.remove_prefix(line.size());
    const std::vector<PlacedWord> words = place_words(line);
    if (!is_row_of_numbers(words)) continue;
    const std::vector<Span> cells = spans_of_cells(words);
    most_cells = std::max(most_cells, cells.size());
    spans.insert(spans.end(), cells.begin(), cells.end());
  }
  std::ranges::sort(spans, {}, &Span::start);
  for (const Span& span : spans) {
    if (columns_.empty() || span.start >= columns_.back().end) columns_.push_back(span);
    columns_.back().end = std::max(columns_.back().end, span.end);
  }
  // A short line must not cost as many empty fields as a file can make columns.
  constexpr std::size_t kMostAlignedColumns = 200;
  if (columns_.size() < most_cells || columns_.size() > kMostAlignedColumns) columns_.clear();
}

std::size_t AlignedColumns::nearest_column(Span word) const {
  // Below zero, it is the distance between them.
  const auto overlap = [word](Span column) {
    return static_cast<std::ptrdiff_t>(std::min(word.end, column.end)) -
           static_cast<std::ptrdiff_t>(std::max(word.start, column.start));
  };
  return std::ranges::max_element(columns_, {}, overlap) - columns_.begin();
}

std::vector<CsvRecord::Field> AlignedColumns::split(std::string_view line) const {
  const std::vector<PlacedWord> words = place_words(line);
  const bool is_in_order =
      columns_.empty() || (words.size() == columns_.size() && nearest_column(words[0].span) == 0);
  std::vector<CsvRecord::Field> fields;
  for (const PlacedWord& word : words) {
    const std::size_t column = is_in_order ? fields.size() : nearest_column(word.span);
    fields.resize(std::max(fields.size(), column + 1));
    std::string_view& text = fields[column].text;
    text = text.empty() ? word.text : std::string_view(text.begin(), word.text.end());
  }
  return fields;
}

}  // namespace sibila::tabular
