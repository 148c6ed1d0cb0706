#include "sibila/rows.h"

#include <algorithm>
#include <utility>

#include "session/access.h"
#include "session/value_codec.h"
#include "types/uuid.h"

namespace sibila {
namespace session {

std::span<const protocol::ColumnSpec> Answer::columns() const {
  return rows.columns ? rows.columns->specs : std::span<const protocol::ColumnSpec>();
}

std::optional<BytesView> Answer::cell(std::size_t row, std::size_t column) const {
  return ByteReader(BytesView(rows.data).substr(cell_starts[row * columns().size() + column])).take_value();
}

Rows Access::make_rows(protocol::Reply reply) {
  Rows result;
  auto* rows = std::get_if<protocol::Rows>(&reply.result);
  if (rows == nullptr && reply.warnings.empty() && !reply.trace_id) return result;
  Answer answer{.warnings = std::move(reply.warnings), .trace_id = std::move(reply.trace_id)};
  if (rows != nullptr) answer.rows = std::move(*rows);
  answer.cell_starts.resize(answer.rows.count * answer.columns().size());
  ByteReader in(answer.rows.data);
  for (std::size_t& start : answer.cell_starts) {
    start = answer.rows.data.size() - in.rest().size();
    in.take_value();
  }
  result.answer_ = std::make_shared<const Answer>(std::move(answer));
  return result;
}

const Answer& Access::answer(const Rows& rows) {
  static const Answer nothing;
  return rows.answer_ ? *rows.answer_ : nothing;
}

}  // namespace session

Result<std::size_t> Row::find(std::string_view column) const {
  const auto columns = answer_ == nullptr ? std::span<const protocol::ColumnSpec>() : answer_->columns();
  const auto found = std::ranges::find(columns, column, &protocol::ColumnSpec::name);
  if (found == columns.end()) return invalid("The result has no column named {}", column);
  return found - columns.begin();
}

Result<Value> Row::value(std::size_t position) const {
  if (answer_ == nullptr || std::cmp_greater_equal(index_, answer_->rows.count))
    return invalid("The result has no row {}", index_);
  if (position >= answer_->columns().size())
    return invalid("The result has no column at position {}", position);
  Result<Value> decoded =
      session::decode_value(*answer_->columns()[position].type, answer_->cell(index_, position));
  if (!decoded) name_column(position, decoded.error());
  return decoded;
}

void Row::name_column(std::size_t position, Error& error) const {
  error.message = fmt::format("Column {}: {}", answer_->columns()[position].name, error.message);
}

std::vector<Column> Rows::columns() const {
  std::vector<Column> all;
  for (const protocol::ColumnSpec& spec : session::Access::answer(*this).columns())
    all.push_back({spec.name, types::to_cql(*spec.type)});
  return all;
}

std::size_t Rows::size() const {
  return session::Access::answer(*this).rows.count;
}

bool Rows::applied() const {
  return empty() || (*this)[0].get<bool>("[applied]").value_or(true);
}

std::string_view Rows::paging_state() const {
  const std::optional<Bytes>& state = session::Access::answer(*this).rows.paging_state;
  return state ? *state : std::string_view();
}

std::span<const std::string> Rows::warnings() const {
  return session::Access::answer(*this).warnings;
}

std::string Rows::trace_id() const {
  const std::optional<Bytes>& id = session::Access::answer(*this).trace_id;
  return id ? types::format_uuid(*id) : "";
}

}  // namespace sibila
