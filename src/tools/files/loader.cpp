#include "tools/files/loader.h"

#include "session/access.h"
#include "tools/retry.h"

namespace sibila::tools::files {
namespace {

constexpr std::size_t kChunkRows = 500;
constexpr std::size_t kChunkBytes = 256 << 10;
constexpr std::size_t kChunksInFlight = 16;
constexpr std::size_t kBytesInFlight = 8 << 20;

}  // namespace

Loader::Loader(Session& session, const Table& table, std::optional<Consistency> consistency, Rejects& rejects)
    : session_(session),
      table_(table),
      options_{.consistency = consistency, .idempotent = table.is_idempotent()},
      rejects_(rejects) {}

/// As many of the first rows as stay below what Cassandra warns of: a batch over several partitions may have
/// 10 of them, and 5 KiB with the times of its rows and cells.
std::size_t Loader::batch_size(std::span<const Pending> rows, std::size_t columns) {
  constexpr std::size_t kMostPartitions = 10;
  constexpr std::size_t kMostBytes = 5 << 10;
  constexpr std::size_t kMostBytesInOnePartition = 32 << 10;
  std::size_t partitions = 0;
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    partitions += i == 0 || rows[i].write.partition() != rows[i - 1].write.partition() ? 1 : 0;
    bytes += rows[i].write.values.size() + 16 * (columns + 2);
    if (i > 0 &&
        (partitions > kMostPartitions || bytes > (partitions == 1 ? kMostBytesInOnePartition : kMostBytes)))
      return i;
  }
  return rows.size();
}

Statement Loader::statement_for(std::span<const Pending> batch) const {
  std::vector<Statement> writes;
  writes.reserve(batch.size());
  for (const Pending& row : batch)
    writes.push_back(session::Access::bind_encoded(*row.write.statement, row.write.values));
  if (writes.size() > 1)
    return Statement::batch(table_.has_counters() ? BatchKind::kCounter : BatchKind::kUnlogged,
                            std::move(writes), options_);
  writes[0].options = options_;
  return std::move(writes[0]);
}

Result<> Loader::add(const FileRow& row, RowWrite write) {
  filling_.bytes += row.raw.size() + write.values.size();
  filling_.rows.push_back({std::move(write), row.line, filling_.text.size(), row.raw.size()});
  filling_.text += row.raw;
  if (filling_.rows.size() < kChunkRows && filling_.bytes < kChunkBytes) return {};
  send();
  while (in_flight_.size() >= kChunksInFlight || bytes_in_flight_ > kBytesInFlight) TRY(finish_oldest());
  return {};
}

void Loader::send() {
  Chunk& chunk = in_flight_.emplace_back(std::exchange(filling_, {}));
  filling_.rows.reserve(kChunkRows);
  bytes_in_flight_ += chunk.bytes;
  std::vector<Statement> statements;
  for (std::span<const Pending> rest = chunk.rows; !rest.empty();
       rest = rest.subspan(chunk.batches.back().size()))
    statements.push_back(
        statement_for(chunk.batches.emplace_back(rest.first(batch_size(rest, table_.columns().size())))));
  std::promise<std::vector<Result<Rows>>> promise;
  chunk.outcomes = promise.get_future();
  session_.submit_all(std::move(statements),
                      [done = std::move(promise)](std::vector<Result<Rows>> outcomes) mutable {
                        done.set_value(std::move(outcomes));
                      });
}

Result<> Loader::finish_oldest() {
  Chunk chunk = std::move(in_flight_.front());
  in_flight_.pop_front();
  bytes_in_flight_ -= chunk.bytes;
  std::vector<Result<Rows>> outcomes = chunk.outcomes.get();
  Result<> first;
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    Result<> taken = take_outcome(chunk, chunk.batches[i], std::move(outcomes[i]));
    has_failed_ |= !taken;
    if (first) first = std::move(taken);
  }
  return first;
}

Result<> Loader::take_outcome(const Chunk& chunk, std::span<const Pending> batch, Result<Rows> outcome) {
  if (!outcome && !has_failed_ && options_.idempotent && may_pass(outcome.error()))
    outcome = with_retries([&] { return session_.execute(statement_for(batch)); });
  if (outcome) {
    written_ += batch.size();
    return {};
  }
  const Error& error = outcome.error();
  if (error.code != ErrorCode::kInvalid || has_failed_)
    return fail(error.code, "Stopped at line {}: {}", batch[0].line, error.message);
  if (batch.size() == 1)
    return rejects_.add(batch[0].line, error.message,
                        std::string_view(chunk.text).substr(batch[0].start, batch[0].size));
  // None of a refused batch was written. One by one, its rows show which is at fault.
  for (const Pending& row : batch)
    TRY(take_outcome(chunk, {&row, 1}, session_.execute(statement_for({&row, 1}))));
  return {};
}

Result<> Loader::drain() {
  if (!has_failed_ && !filling_.rows.empty()) send();
  Result<> first;
  while (!in_flight_.empty()) {
    Result<> taken = finish_oldest();
    if (first) first = std::move(taken);
  }
  return first;
}

}  // namespace sibila::tools::files
