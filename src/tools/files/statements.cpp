#include "tools/files/statements.h"

#include <algorithm>

#include "base/clock.h"
#include "base/text.h"
#include "cql/identifier.h"

namespace sibila::tools::files {
namespace {

using Role = Table::Role;

/// A server takes 16 MiB in a request, and closes the connection of one that is larger.
constexpr std::size_t kLargestWrite = (16 << 20) - 1024;
constexpr std::int32_t kUnsetSize = -2;

}  // namespace

Result<Statements> Statements::prepare(Session& session, const Table& table,
                                       std::vector<std::size_t> columns) {
  std::ranges::sort(columns);
  const auto role_of = [&](std::size_t column) { return table.columns()[column].role; };
  const bool has_statics = std::ranges::count(columns, Role::kStatic, role_of) > 0;
  const bool has_regulars = std::ranges::count(columns, Role::kRegular, role_of) > 0;
  const bool has_rows =
      !has_statics || has_regulars ||
      (!table.has_counters() && std::ranges::count(columns, Role::kClustering, role_of) > 0);
  for (const std::size_t column : table.all()) {
    const bool is_needed =
        role_of(column) == Role::kPartitionKey || (has_rows && role_of(column) == Role::kClustering);
    if (is_needed && !std::ranges::binary_search(columns, column)) {
      return invalid(
          "The file lacks {}, which is in the primary key. If it has another name there, give --header "
          "--columns A,B,...",
          table.columns()[column].name);
    }
  }
  if (table.has_counters() && !has_statics && !has_regulars)
    return invalid("The file has no counter of {}", table.name());
  Statements statements(table);
  if (has_rows) statements.whole_ = TRY(statements.prepare_form(session, columns));
  std::erase_if(columns, [&](std::size_t column) {
    return role_of(column) == Role::kClustering || role_of(column) == Role::kRegular;
  });
  if (has_statics) statements.statics_ = TRY(statements.prepare_form(session, columns));
  return statements;
}

Result<Statements::Form> Statements::prepare_form(Session& session, std::vector<std::size_t> columns) const {
  if (!table_->has_counters()) {
    const std::string cql =
        fmt::format("INSERT INTO {} ({}) VALUES ({}) USING TIMESTAMP ?", table_->name(),
                    table_->names_of(columns), join(std::vector<std::string>(columns.size(), "?")));
    return Form{TRY(session.prepare(cql)), std::move(columns)};
  }
  std::vector<std::string> steps;
  std::vector<std::string> keys;
  for (const std::size_t column : columns) {
    const std::string name = cql::quote_if_needed(table_->columns()[column].name);
    if (table_->columns()[column].is_key()) {
      keys.push_back(name + " = ?");
    } else {
      steps.push_back(fmt::format("{0} = {0} + ?", name));
    }
  }
  std::ranges::rotate(columns, columns.begin() + std::ssize(keys));
  const std::string cql =
      fmt::format("UPDATE {} SET {} WHERE {}", table_->name(), join(steps), join(keys, " AND "));
  return Form{TRY(session.prepare(cql)), std::move(columns)};
}

Result<const Statements::Form*> Statements::choose_form(const std::vector<Setting>& settings) const {
  bool has_row = false;
  bool has_static = false;
  for (std::size_t i = 0; statics_ && i < settings.size(); ++i) {
    const Role role = table_->columns()[i].role;
    if (settings[i].state == Setting::State::kValue && role != Role::kPartitionKey)
      (role == Role::kStatic ? has_static : has_row) = true;
  }
  const Form& form = !whole_ || (has_static && !has_row) ? *statics_ : *whole_;
  for (const std::size_t i : form.columns) {
    const Table::Column& column = table_->columns()[i];
    if (column.is_key() && settings[i].state != Setting::State::kValue)
      return invalid("{} has no value, and is in the primary key", column.name);
  }
  return &form;
}

/// An export repeats a static counter on each row of its partition.
Result<> Statements::count_statics_once(const Form& form, std::vector<Setting>& settings) {
  Bytes statics;
  for (const std::size_t i : statics_->columns)
    append_value(statics, settings[i].state == Setting::State::kValue ? settings[i].value : "");
  if (statics != std::exchange(last_statics_, statics)) return {};
  if (&form == &*statics_)
    return invalid(
        "it repeats the row before, so its static counters could be a step or a copy. Sum the steps");
  for (const std::size_t i : statics_->columns) {
    if (!table_->columns()[i].is_key()) settings[i].state = Setting::State::kUnset;
  }
  return {};
}

Result<RowWrite> Statements::write_of(std::vector<Setting>& settings) {
  const Form& form = *TRY(choose_form(settings));
  const bool has_counters = table_->has_counters();
  if (has_counters && statics_) TRY(count_statics_once(form, settings));
  std::size_t size = sizeof(std::int32_t) + sizeof(Timestamp);
  for (const std::size_t i : form.columns)
    size +=
        sizeof(std::int32_t) + (settings[i].state == Setting::State::kValue ? settings[i].value.size() : 0);
  if (size > kLargestWrite) return invalid("its values take more than 16 MiB");
  RowWrite write{&form.prepared};
  write.values.reserve(size);
  for (const std::size_t i : form.columns) {
    if (settings[i].state == Setting::State::kValue) {
      append_value(write.values, settings[i].value);
    } else {
      append_big_endian(write.values,
                        settings[i].state == Setting::State::kNull && !has_counters ? -1 : kUnsetSize);
    }
    if (table_->columns()[i].role == Role::kPartitionKey) write.partition_size = write.values.size();
  }
  if (!has_counters) append_value(write.values, big_endian(system_clock().next_timestamp()));
  return write;
}

}  // namespace sibila::tools::files
