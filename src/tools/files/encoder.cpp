#include "tools/files/encoder.h"

#include <set>

#include "base/text.h"
#include "tabular/numbers.h"
#include "tools/files/values.h"
#include "types/value.h"

namespace sibila::tools::files {

Result<RowEncoder> RowEncoder::learn(const TextInput& input, RowReader& reader, const Table& table,
                                     const Import& job, std::ostream& notes) {
  RowEncoder encoder(table, job);
  TRY(encoder.learn_spelling(input.sample(), reader, notes));
  TRY(encoder.try_out(input.sample(), reader));
  return encoder;
}

Result<> RowEncoder::learn_spelling(TextInput sample, RowReader& reader, std::ostream& notes) {
  std::set<char> marks;
  std::set<DateOrder> orders;
  for (FileRow row; TRY(reader.read(sample, row));) {
    for (const FileRow::Cell& cell : row.cells) {
      if (!cell.text || cell.has_point) continue;
      const types::Type& type = *table_->columns()[cell.column].type;
      if (is_numeric(type)) {
        if (const std::optional<char> mark = decimal_mark_shown(trim(*cell.text))) marks.insert(*mark);
        if (const auto money = tabular::parse_money(*cell.text))
          currencies_.emplace(cell.column, money->currency);
      } else if (type.kind == types::TypeKind::kDate || type.kind == types::TypeKind::kTimestamp) {
        if (const std::optional<DateOrder> order = date_order_shown(trim(*cell.text))) orders.insert(*order);
      }
    }
  }
  spelling_.doubts_points = reader.suggests_commas || marks.contains(',');
  if (!spelling_.decimal_mark && marks.size() == 1) {
    spelling_.decimal_mark = *marks.begin();
    if (marks.contains(',')) notes << "Numbers have a decimal comma.\n";
  }
  if (!spelling_.date_order && orders.size() == 1) {
    spelling_.date_order = *orders.begin();
    notes << fmt::format("Dates have the {} first.\n",
                         orders.contains(DateOrder::kDayFirst) ? "day" : "month");
  }
  return {};
}

Result<> RowEncoder::check_currency(const FileRow::Cell& cell) const {
  const auto usual = currencies_.find(cell.column);
  const auto money = usual == currencies_.end() ? std::nullopt : tabular::parse_money(*cell.text);
  if (!money || money->currency == usual->second) return {};
  return invalid("{}: {} is in another currency than the rows before it", table_->columns()[cell.column].name,
                 excerpt(*cell.text));
}

Result<> RowEncoder::try_out(TextInput sample, RowReader& reader) const {
  constexpr std::size_t kRowsTried = 1000;
  std::vector<Setting> settings;
  std::size_t tried = 0;
  std::size_t curable = 0;
  std::string first;
  for (FileRow row; tried < kRowsTried && TRY(reader.read(sample, row)); ++tried) {
    const Result<> encoded = encode(row, settings);
    if (encoded) continue;
    if (tried == 0 && reader.doubts_first_row &&
        (encoded.error().code != ErrorCode::kConfiguration || row.fault)) {
      return invalid(
          "{}: line {} names no column of {}, and is no row of it either: {}. Give --header --columns "
          "A,B,... if it is a header, --skip {} if it is a title, or else --no-header",
          sample.name(), row.line, table_->name(), encoded.error().message, row.line);
    }
    if (encoded.error().code == ErrorCode::kConfiguration && curable++ == 0)
      first = fmt::format("line {}: {}", row.line, encoded.error().message);
  }
  if (2 * curable > tried) return invalid("{}: {}. Nothing was imported", sample.name(), first);
  return {};
}

Result<> RowEncoder::encode(const FileRow& row, std::vector<Setting>& settings) const {
  if (!types::is_utf8(row.raw))
    return needs_option("it is not UTF-8; name the file's encoding, as in --encoding latin1");
  if (row.fault) return Failure(*row.fault);
  settings.resize(table_->columns().size());
  for (Setting& setting : settings) setting.state = Setting::State::kUnset;
  Spelling with_point = spelling_;
  with_point.decimal_mark = '.';
  for (const FileRow::Cell& cell : row.cells) {
    const Table::Column& column = table_->columns()[cell.column];
    Setting& setting = settings[cell.column];
    if (!cell.text || (!is_textual(*column.type) && trim(*cell.text).empty())) {
      if (row.may_delete && !job_->skips_nulls) setting.state = Setting::State::kNull;
      continue;
    }
    TRY(check_currency(cell));
    Result<Bytes> value =
        read_value(*column.type, *cell.text, cell.has_point ? with_point : spelling_, job_->null_text);
    if (!value) return fail(value.error().code, "{}: {}", column.name, value.error().message);
    setting = {Setting::State::kValue, *std::move(value)};
  }
  return {};
}

}  // namespace sibila::tools::files
