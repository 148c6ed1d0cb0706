#include "node/system/usage.h"

#include "query/explain/explain.h"
#include "query/names.h"
#include "types/scalar.h"

namespace sibila::node {
namespace {

/// Without its middle, which is where a long list of columns is. It is still UTF-8.
std::string shortened(std::string text, std::size_t size) {
  if (text.size() <= size) return text;
  const auto character_at = [&](std::size_t position) {
    while ((text[position] & 0xC0) == 0x80) --position;
    return position;
  };
  return text.substr(0, character_at(size / 2)) + " ... " + text.substr(character_at(text.size() - size / 2));
}

}  // namespace

Usage::Usage(const Clock& clock)
    : clock_(clock),
      partitions_(std::chrono::minutes(1), clock.now()),
      statements_(std::chrono::hours(1), clock.now()) {}

void Usage::PartitionTotals::operator+=(const PartitionTotals& other) {
  *this = {other.table, other.token, other.key, reads + other.reads, writes + other.writes};
}

void Usage::StatementTotals::operator+=(const StatementTotals& other) {
  *this = {other.access, executions + other.executions, total_micros + other.total_micros,
           std::max(max_micros, other.max_micros), rows + other.rows};
}

void Usage::count_keys(const model::Read& read, bool is_write) {
  const auto* keys = std::get_if<model::PartitionKeys>(&read.partitions);
  if (keys == nullptr) return;
  // More would only push each other out.
  const std::size_t most = std::min(keys->size(), Tally<PartitionTotals>::kCapacity);
  for (const Bytes& key : std::span(*keys).first(most)) count(read.table, key, is_write);
}

void Usage::count(const schema::TablePtr& table, BytesView key, bool is_write) {
  constexpr std::size_t kLongestKey = 200;
  const ring::Token token = ring::token_of(key);
  const std::string item = big_endian(token) + table->keyspace + '.' + table->name;
  const std::lock_guard lock(mutex_);
  PartitionTotals& totals = partitions_.add(item, 1, clock_.now());
  if (!totals.table) totals = {table, token, Bytes(key.size() <= kLongestKey ? key : "")};
  (is_write ? totals.writes : totals.reads) += kSampleWeight;
}

void Usage::record(Sample sample) {
  constexpr std::size_t kLongestShape = 1000;
  const std::string shape = shortened(std::move(sample.shape), kLongestShape);
  const std::int64_t micros = sample.duration.count();
  const std::lock_guard lock(mutex_);
  statements_.add(shape, micros * sample.weight, clock_.now()) +=
      {sample.access, sample.weight, micros * sample.weight, micros, sample.rows * sample.weight};
}

std::vector<ComputedRow> Usage::partition_rows() {
  const std::lock_guard lock(mutex_);
  const Timestamp now = clock_.now();
  std::vector<ComputedRow> rows;
  for (const auto& [item, totals] : partitions_.totals(now)) {
    const schema::Table& table = *totals.table;
    const std::string key =
        totals.key.empty()
            ? fmt::format("token({}) = {}", query::column_names(table.partition_key()), totals.token)
            : query::describe_partition(table, totals.key);
    rows.push_back({{"keyspace_name", table.keyspace},
                    {"table_name", table.name},
                    {"partition_token", types::encode_bigint(totals.token)},
                    {"partition_key", key},
                    {"reads", types::encode_bigint(totals.reads)},
                    {"writes", types::encode_bigint(totals.writes)},
                    {"seconds", types::encode_double(partitions_.seconds(now))}});
  }
  return rows;
}

std::vector<ComputedRow> Usage::statement_rows() {
  const std::lock_guard lock(mutex_);
  const Timestamp now = clock_.now();
  std::vector<ComputedRow> rows;
  for (const auto& [shape, totals] : statements_.totals(now)) {
    rows.push_back({{"statement", shape},
                    {"access", Bytes(totals.access)},
                    {"executions", types::encode_bigint(totals.executions)},
                    {"total_micros", types::encode_bigint(totals.total_micros)},
                    {"max_micros", types::encode_bigint(totals.max_micros)},
                    {"rows", types::encode_bigint(totals.rows)},
                    {"seconds", types::encode_double(statements_.seconds(now))}});
  }
  return rows;
}

}  // namespace sibila::node
