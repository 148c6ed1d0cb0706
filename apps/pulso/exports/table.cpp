#include "exports/table.h"

#include <algorithm>

#include <csv.h>

#include "base/text.h"

namespace pulso::exports {
namespace {

/// A quote that stays open for longer is a stray one, and must not swallow the rows after it.
constexpr int kMostLinesInRow = 8;

std::string_view take_line(std::string_view& text) {
  const auto end = std::ranges::find_if(text, [](char c) { return c == '\r' || c == '\n'; });
  const std::string_view line(text.begin(), end);
  text.remove_prefix(line.size());
  if (!text.empty()) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
  return line;
}

/// Empty, or a rule drawn across the table.
bool is_blank(std::string_view cells) {
  return cells.find_first_not_of("-=_ \x1a") == std::string_view::npos;
}

}  // namespace

std::string_view Table::Row::operator[](std::size_t column) const {
  if (column >= size_) return {};
  const std::uint32_t start = table_->bounds_[first_ + column];
  return std::string_view(table_->cells_).substr(start, table_->bounds_[first_ + column + 1] - start);
}

std::size_t Table::Row::extent() const {
  std::size_t count = size_;
  while (count > 0 && (*this)[count - 1].empty()) --count;
  return count;
}

Table::Table(std::string_view text, char separator) {
  struct Sink {
    Table* table;
    bool is_row_ended = false;
  } sink{this};
  const auto on_cell = [](void* data, std::size_t size, void* target) {
    Table& table = *static_cast<Sink*>(target)->table;
    table.cells_ += sibila::trim({static_cast<const char*>(data), size});
    table.bounds_.push_back(static_cast<std::uint32_t>(table.cells_.size()));
  };
  const auto on_row = [](int, void* target) { static_cast<Sink*>(target)->is_row_ended = true; };

  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  csv_set_delim(&parser, separator);
  // libcsv's buffer grows by this much at a time.
  csv_set_blk_size(&parser, std::max<std::size_t>(text.size() / 16, 128));
  const auto ends_row = [&](std::string_view line) {
    sink.is_row_ended = false;
    csv_parse(&parser, line.data(), line.size(), on_cell, on_row, &sink);
    csv_parse(&parser, "\n", 1, on_cell, on_row, &sink);
    return sink.is_row_ended;
  };

  for (std::uint32_t number = 1; !text.empty(); ++number) {
    Row row;
    row.table_ = this;
    row.line = number;
    row.first_ = static_cast<std::uint32_t>(bounds_.size() - 1);
    const std::string_view line = take_line(text);
    if (line.contains('\0')) {
      row.damage = "the line is damaged: it holds NUL bytes";
    } else if (!ends_row(line)) {
      std::string_view rest = text;
      int more = 0;
      for (; !sink.is_row_ended && !rest.empty() && more < kMostLinesInRow; ++more) ends_row(take_line(rest));
      if (sink.is_row_ended) {
        text = rest;
        number += more;
      } else {
        csv_fini(&parser, nullptr, nullptr, nullptr);
        row.damage = "a quote is opened and never closed";
      }
    }
    if (row.damage != nullptr || is_blank(std::string_view(cells_).substr(bounds_[row.first_]))) {
      bounds_.resize(row.first_ + 1);
      cells_.resize(bounds_.back());
    }
    row.size_ = static_cast<std::uint32_t>(bounds_.size() - 1 - row.first_);
    if (row.size_ > 0 || row.damage != nullptr) rows_.push_back(row);
  }
  csv_free(&parser);
}

}  // namespace pulso::exports
