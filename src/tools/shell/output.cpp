#include "tools/shell/output.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/plural.h"
#include "base/text.h"
#include "session/access.h"
#include "tools/files/values.h"
#include "types/json.h"
#include "types/literal.h"

namespace sibila::tools {
namespace {

std::string cell_text(const types::Type& type, BytesView value) {
  return type.kind == types::TypeKind::kBlob ? types::to_literal(type, value) : types::to_text(type, value);
}

bool aligns_right(types::TypeKind kind) {
  using enum types::TypeKind;
  return std::ranges::count(
             std::array{kTinyint, kSmallint, kInt, kBigint, kCounter, kVarint, kFloat, kDouble, kDecimal},
             kind) > 0;
}

}  // namespace

void ResultPrinter::print(const Rows& page) {
  if (session::Access::answer(page).columns().empty()) return;
  switch (format_) {
    case Format::kTable: print_table(page); break;
    case Format::kCsv: print_csv(page); break;
    case Format::kJson: print_json(page); break;
  }
  has_columns_ = true;
  rows_ += page.size();
}

void ResultPrinter::finish() {
  if (has_columns_ && format_ == Format::kJson) out_ << (rows_ == 0 ? "]\n" : "\n]\n");
  if (has_columns_ && format_ == Format::kTable && !is_description_)
    out_ << fmt::format("({})\n", count_of(rows_, "row"));
  out_.flush();
}

void ResultPrinter::print_table(const Rows& page) {
  const session::Answer& answer = session::Access::answer(page);
  const auto columns = answer.columns();
  is_description_ = columns.back().name == "create_statement" && columns.back().table == "describe";
  if (is_description_) {
    for (std::size_t row = 0; row < page.size(); ++row)
      out_ << printable(answer.cell(row, columns.size() - 1).value_or(""), true) << "\n\n";
    return;
  }
  if (page.empty() && has_columns_) return;
  TextLines lines(page.size() + 1);
  std::vector<std::size_t> widths(columns.size());
  for (std::size_t line = 0; line < lines.size(); ++line) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const auto value = line == 0 ? std::nullopt : answer.cell(line - 1, i);
      lines[line].push_back(printable(line == 0 ? columns[i].name
                                      : value   ? cell_text(*columns[i].type, *value)
                                                : "null"));
      widths[i] = std::max(widths[i], display_width(lines[line].back()));
    }
  }
  std::size_t table_width = 0;
  for (const std::size_t width : widths) table_width += width + 3;
  if (table_width - 1 > widest_table_) return print_expanded(lines);
  for (const std::vector<std::string>& line : lines) {
    std::vector<std::string> cells;
    std::vector<std::string> rules;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const std::string padding(widths[i] - display_width(line[i]), ' ');
      const bool is_last = i + 1 == columns.size();
      cells.push_back(aligns_right(columns[i].type->kind) ? padding + line[i]
                      : is_last                           ? line[i]
                                                          : line[i] + padding);
      if (&line == lines.data()) rules.emplace_back(widths[i] + 2, '-');
    }
    out_ << ' ' << join(cells, " | ") << '\n';
    if (!rules.empty()) out_ << join(rules, "+") << '\n';
  }
}

void ResultPrinter::print_expanded(const TextLines& lines) {
  const std::vector<std::string>& names = lines.front();
  const std::size_t width = display_width(std::ranges::max(names, {}, display_width));
  for (std::size_t row = 1; row < lines.size(); ++row) {
    out_ << fmt::format("@ Row {}\n", rows_ + row);
    for (std::size_t i = 0; i < names.size(); ++i)
      out_ << fmt::format(" {}{:{}} | {}\n", names[i], "", width - display_width(names[i]), lines[row][i]);
  }
}

std::string ResultPrinter::csv_field(std::string text, bool may_hold_text) {
  const bool is_guarded = may_hold_text && guard_.apply(text);
  const bool is_quoted = is_guarded || text.empty() || text.find_first_of(",\"\r\n") != std::string::npos;
  return is_quoted ? quote(text, '"') : text;
}

void ResultPrinter::print_csv(const Rows& page) {
  const session::Answer& answer = session::Access::answer(page);
  const auto columns = answer.columns();
  std::vector<std::string> fields(columns.size());
  if (!has_columns_) {
    for (std::size_t i = 0; i < columns.size(); ++i) fields[i] = csv_field(columns[i].name, true);
    out_ << join(fields, ",") << '\n';
  }
  for (std::size_t row = 0; row < page.size(); ++row) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const auto value = answer.cell(row, i);
      const types::Type& type = *columns[i].type;
      fields[i] = value ? csv_field(cell_text(type, *value), files::may_hold_text(type)) : "";
    }
    out_ << join(fields, ",") << '\n';
  }
}

void ResultPrinter::print_json(const Rows& page) {
  const session::Answer& answer = session::Access::answer(page);
  const auto columns = answer.columns();
  if (!has_columns_) out_ << '[';
  for (std::size_t row = 0; row < page.size(); ++row) {
    std::string line = rows_ + row == 0 ? "\n  {" : ",\n  {";
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (i > 0) line += ", ";
      types::append_json_string(line, columns[i].name);
      line += ": ";
      types::append_json(line, *columns[i].type, answer.cell(row, i));
    }
    out_ << line << '}';
  }
}

}  // namespace sibila::tools
