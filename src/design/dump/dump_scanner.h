#pragma once

#include "design/dump/dump_file.h"
#include "design/dump/dump_rows.h"

namespace sibila::design {

/// Either may be absent.
struct DumpListener {
  /// Gets each stretch of SQL between the statements that give rows, with the number of its first line.
  std::function<void(std::size_t line, std::string sql)> on_sql;
  /// Its error ends the scan.
  std::function<Result<>(const Place&, const DumpTarget&, const DumpValues&)> on_row;
};

/// Reads the dump from its start. Of its rows it holds one line of a COPY, or one INSERT, at a time.
Result<> scan_dump(Dump& dump, const DumpListener& listener);

}  // namespace sibila::design
