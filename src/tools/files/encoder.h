#pragma once

#include <map>
#include <optional>
#include <ostream>
#include <vector>

#include "base/bytes.h"
#include "tools/files/row_reader.h"

namespace sibila::tools::files {

/// What a row says of one column.
struct Setting {
  enum class State { kUnset, kNull, kValue };

  State state = State::kUnset;
  Bytes value;
};

/// Turns the texts of rows into values.
class RowEncoder {
 public:
  /// Learns the decimal mark and the order of dates from the sample. Fails if most of its rows need an
  /// option, so that such a file is refused before any of it is written.
  static Result<RowEncoder> learn(const TextInput& input, RowReader& reader, const Table& table,
                                  const Import& job, std::ostream& notes);

  /// Fills `settings`, which has one for each column of the table.
  Result<> encode(const FileRow& row, std::vector<Setting>& settings) const;

 private:
  RowEncoder(const Table& table, const Import& job) : table_(&table), job_(&job), spelling_(job.spelling) {}

  Result<> learn_spelling(TextInput sample, RowReader& reader, std::ostream& notes);
  Result<> check_currency(const FileRow::Cell& cell) const;
  Result<> try_out(TextInput sample, RowReader& reader) const;

  const Table* table_;
  const Import* job_;
  Spelling spelling_;
  /// By column, the first sign of currency in the sample. A number loses its sign, so all must have the same.
  std::map<std::size_t, std::string> currencies_;
};

}  // namespace sibila::tools::files
