#include "tabular/grid.h"

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "tabular/aligned.h"

namespace sibila::tabular {
namespace {

std::string_view first_lines(std::string_view text, std::size_t count) {
  std::size_t size = 0;
  for (; count > 0 && size < text.size(); --count) size += *line_size(text.substr(size), true);
  return text.substr(0, size);
}

/// Empty, or part of a rule that is drawn across the table. DOS ends a file with 0x1A.
bool is_blank_field(const CsvRecord::Field& field) {
  return field.text.find_first_not_of("-=_ \t\x1A") == std::string_view::npos;
}

}  // namespace

std::string_view Row::operator[](std::size_t column) const {
  if (column >= size_) return {};
  const std::uint32_t start = grid_->bounds_[first_ + column];
  return std::string_view(grid_->cells_).substr(start, grid_->bounds_[first_ + column + 1] - start);
}

std::size_t Row::extent() const {
  std::size_t count = size_;
  while (count > 0 && (*this)[count - 1].empty()) --count;
  return count;
}

std::size_t Row::filled() const {
  std::size_t count = 0;
  for (std::size_t i = 0; i < size_; ++i) count += (*this)[i].empty() ? 0 : 1;
  return count;
}

Grid::Grid(std::string_view text, CsvSyntax syntax, GridLimits limits, std::uint32_t first_line) {
  const auto aligned = syntax.delimiter == kAligned ? std::optional(AlignedColumns(text)) : std::nullopt;
  CsvRecord record;
  for (std::uint32_t line = first_line; !text.empty() && rows_.size() < limits.most_rows;) {
    std::string_view taken = first_lines(text, 1);
    if (taken.contains('\0')) {
      add_row(line, {}, "the line is damaged: it holds NUL bytes");
    } else if (aligned) {
      add_row(line, aligned->split(taken), nullptr);
    } else {
      record.parse(taken, syntax);
      if (record.fault == CsvFault::kOpenQuote)
        record.parse(first_lines(text, limits.most_lines_in_row), syntax);
      // A record with a fault is only its first line, so that a stray quote costs no other.
      if (record.fault == CsvFault::kNone)
        taken = text.substr(0, record.raw.size() + *line_size(text.substr(record.raw.size()), true));
      add_row(line, record.fields, describe(record.fault));
    }
    line += static_cast<std::uint32_t>(count_line_breaks(taken));
    text.remove_prefix(taken.size());
  }
}

void Grid::add_row(std::uint32_t line, std::span<const CsvRecord::Field> fields, const char* damage) {
  if (damage == nullptr && std::ranges::all_of(fields, is_blank_field)) return;
  Row& row = rows_.emplace_back();
  row.line = line;
  row.damage = damage;
  if (damage != nullptr) return;
  row.grid_ = this;
  row.first_ = static_cast<std::uint32_t>(bounds_.size() - 1);
  row.size_ = static_cast<std::uint32_t>(fields.size());
  for (const CsvRecord::Field& field : fields) {
    cells_ += trim(field.text);
    bounds_.push_back(static_cast<std::uint32_t>(cells_.size()));
  }
}

}  // namespace sibila::tabular
