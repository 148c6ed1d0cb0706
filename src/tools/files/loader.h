#pragma once

#include <deque>
#include <future>
#include <span>
#include <vector>

#include "tools/files/rejects.h"
#include "tools/files/statements.h"

namespace sibila::tools::files {

/// Sends rows in small unlogged batches, many at once, and accounts for each row. It fails when the database
/// does for another reason than a row's own, and is then only to be drained.
class Loader {
 public:
  Loader(Session& session, const Table& table, std::optional<Consistency> consistency, Rejects& rejects);

  Result<> add(const FileRow& row, RowWrite write);
  /// Sends what is held back, and waits for all.
  Result<> drain();

  std::uint64_t written() const { return written_; }

 private:
  struct Pending {
    RowWrite write;
    std::uint64_t line = 0;
    /// In the chunk's text.
    std::size_t start = 0;
    std::size_t size = 0;
  };

  /// The rows that go out in one call. Their text is kept in case they are rejected.
  struct Chunk {
    std::vector<Pending> rows;
    std::string text;
    std::size_t bytes = 0;
    std::vector<std::span<const Pending>> batches;
    std::future<std::vector<Result<Rows>>> outcomes;
  };

  static std::size_t batch_size(std::span<const Pending> rows, std::size_t columns);
  Statement statement_for(std::span<const Pending> batch) const;
  void send();
  Result<> finish_oldest();
  Result<> take_outcome(const Chunk& chunk, std::span<const Pending> batch, Result<Rows> outcome);

  Session& session_;
  const Table& table_;
  const StatementOptions options_;
  Rejects& rejects_;
  Chunk filling_;
  std::deque<Chunk> in_flight_;
  std::size_t bytes_in_flight_ = 0;
  std::uint64_t written_ = 0;
  bool has_failed_ = false;
};

}  // namespace sibila::tools::files
