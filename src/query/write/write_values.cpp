#include <algorithm>

#include "query/write/execute.h"
#include "query/write/write.h"
#include "query/write/write_size.h"
#include "types/json.h"
#include "types/scalar.h"

namespace sibila::query {
namespace {

constexpr std::int64_t kMaxTtl = 20LL * 365 * 24 * 60 * 60;

Result<std::int32_t> ttl_value(const std::optional<Expression>& ttl, const schema::Table& table,
                               const Scope& scope) {
  if (!ttl || is_unset(*ttl, scope)) return table.options.default_time_to_live;
  const Value value = TRY(evaluate(*ttl, scope));
  const std::int64_t seconds = value && !value->empty() ? types::decode_integer(*value) : 0;
  if (seconds < 0) return invalid("A TTL must be greater or equal to 0, but was {}", seconds);
  if (seconds > kMaxTtl) return invalid("ttl is too large. requested ({}) maximum ({})", seconds, kMaxTtl);
  return static_cast<std::int32_t>(seconds);
}

}  // namespace

Result<std::optional<Timestamp>> timestamp_value(const std::optional<Expression>& timestamp,
                                                 const Scope& scope) {
  if (!timestamp || is_unset(*timestamp, scope)) return std::nullopt;
  const Value value = TRY(evaluate(*timestamp, scope));
  if (!value || value->empty()) return invalid("Invalid null value of timestamp");
  const Timestamp time = types::decode_integer(*value);
  if (time != std::numeric_limits<Timestamp>::min()) return time;
  return invalid("Out of bound timestamp, must be in [{}, {}]", time + 1,
                 std::numeric_limits<Timestamp>::max());
}

Result<BoundWrite> WritePlan::with_values(const Scope& scope, Scratch& scratch) const {
  BoundWrite write{.table = tables[0], .expectation = expectation_};
  if (json_) {
    const std::vector<protocol::BoundValue> values = TRY(json_values(scope, scratch));
    Scope of_document = scope;
    of_document.values = values;
    TRY(fill(write, of_document, scratch));
  } else {
    TRY(fill(write, scope, scratch));
  }
  write.timestamp = TRY(timestamp_value(timestamp_, scope));
  write.ttl = TRY(ttl_value(ttl_, *write.table, scope));
  if (conditions_.empty()) return write;
  for (const Condition& condition : conditions_) write.tests.push_back(TRY(condition.with_values(scope)));
  std::ranges::stable_partition(
      write.tests, [](const Test& test) { return test.column->kind == schema::ColumnKind::kRegular; });
  return write;
}

Result<> WritePlan::fill(BoundWrite& write, const Scope& scope, Scratch& scratch) const {
  write.partition_keys = TRY(where_.written_partitions(scope, scratch));
  write.marks_rows = verb_ == Verb::kInsert;
  write.deletes_rows = verb_ == Verb::kDelete && operations_.empty();
  if (!only_statics_ && where_.names_rows()) {
    write.rows = TRY(where_.written_rows(scope, scratch));
  } else if (!only_statics_) {
    write.deleted_slices = TRY(where_.deleted_slices(scope, scratch));
  }
  const bool touches_nothing = write.partition_keys.empty() || (write.rows && write.rows->empty()) ||
                               (write.deleted_slices && write.deleted_slices->empty());
  if (touches_nothing) return {};
  const std::span<Change> changes = scratch.make_array<Change>(operations_.size());
  std::size_t count = 0;
  for (const Operation& operation : operations_) {
    if (const std::optional<Change> change = TRY(evaluate(operation, scope, scratch)))
      changes[count++] = *change;
    write.reads_first = write.reads_first || operation.reads_first();
    write.sets_statics = write.sets_statics || operation.column->kind == schema::ColumnKind::kStatic;
  }
  write.changes = changes.first(count);
  return {};
}

Result<std::vector<protocol::BoundValue>> WritePlan::json_values(const Scope& scope, Scratch& scratch) const {
  using State = protocol::BoundValue::State;
  const schema::Table& table = *tables[0];
  const Value document = TRY(evaluate(*json_, scope));
  if (!document) return invalid("Got null for INSERT JSON values");
  std::vector<protocol::BoundValue> values;
  for (const schema::Column& column : table.columns) {
    values.push_back({.state = default_unset_ && !column.is_key() ? State::kUnset : State::kNull});
  }
  for (const auto& [key, json] : TRY(types::split_json_object(*document))) {
    const std::string name = types::json_key_to_name(key);
    const schema::Column* column = table.find_column(name);
    if (column == nullptr) return invalid("JSON values map contains unrecognized column: {}", name);
    const auto reword = [&name](const std::string& message) {
      return invalid("Error decoding JSON value for {}: {}", name, message);
    };
    const Value value = TRY(types::from_json(*column->type, json, {scope.context.clock, reword}));
    values[column - table.columns.data()] =
        value ? protocol::BoundValue{scratch.keep(*value)} : protocol::BoundValue{.state = State::kNull};
  }
  return values;
}

void WritePlan::run(const Request& request, Completion<protocol::Reply> done) const {
  const Scope scope = request.scope();
  Scratch scratch;
  Result<BoundWrite> write = with_values(scope, scratch);
  if (!write) return done(Failure(std::move(write).error()));
  if (Result<> fits = WriteSize(request.environment).add(*write); !fits)
    return done(Failure(std::move(fits).error()));
  execute_writes({.writes = {&*write, 1}, .now = scope.now}, request, scratch, std::move(done));
}

}  // namespace sibila::query
