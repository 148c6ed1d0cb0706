#include "tools/copy/describe.h"

#include "base/text.h"
#include "types/literal.h"
#include "types/value.h"

namespace sibila::tools::copy {
namespace {

std::string short_literal(const types::Type& type, BytesView value) {
  constexpr std::size_t kLongest = 80;
  std::string text = types::to_literal(type, value);
  if (text.size() <= kLongest) return text;
  text.resize(kLongest);
  while (!types::is_utf8(text)) text.pop_back();
  return text + "...";
}

}  // namespace

std::string describe_key(const Table& table, const Page& page, const Entry& entry) {
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < entry.key.size(); ++i)
    parts.push_back(table.columns[i].cql + " = " + short_literal(page.type_of(i), entry.key[i]));
  return join(parts, " AND ");
}

std::string describe_place(const Table& table, const Page& page, const Cell& cell) {
  const Column& column = table.columns[cell.column];
  const types::Type& type = page.type_of(cell.column);
  if (column.form == Column::Form::kFields) return column.cql + "." + type.field_names.at(cell.field);
  if (column.form == Column::Form::kMap)
    return column.cql + "[" + short_literal(*type.parts[0], cell.key) + "]";
  return column.cql;
}

std::string describe_content(const Table& table, const Page& page, const Cell& cell) {
  std::string value = short_literal(value_type(table, page, cell), cell.value);
  if (table.has_counters()) return value;
  return fmt::format("{} (write time {}, {})", value, cell.stamp.written, describe_ttl(cell.stamp));
}

std::string describe_ttl(Stamp stamp) {
  return stamp.ttl == 0 ? "no TTL" : fmt::format("TTL {}", stamp.ttl);
}

const types::Type& value_type(const Table& table, const Page& page, const Cell& cell) {
  const types::Type& type = page.type_of(cell.column);
  const Column::Form form = table.columns[cell.column].form;
  if (form == Column::Form::kWhole) return type;
  return *(form == Column::Form::kFields ? type.parts.at(cell.field) : type.parts.back());
}

}  // namespace sibila::tools::copy
