#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/result.h"
#include "sibila/session.h"

/// Tables and the results of CQL as Arrow streams, for the SQL of the Python package.
///
/// One process serves all the streams of a client, since a join reads several at once and only one process
/// may open a data folder. For each stream the client passes a new socket over the control socket
/// (SCM_RIGHTS, with one byte), writes a request on the new one, and shuts it for writing:
///
///   {"table": "shop.products", "columns": ["name", "price"]}    without "columns", all of them
///   {"cql": "SELECT name FROM shop.products WHERE id = 7"}
///   {"table": "shop.products", "describe": true}                the schema and an estimate, and no rows
///
/// The answer is a series of frames (see channel.h). The client may close a stream at any time.
namespace sibila::tools::arrow {

/// The digits of Arrow's decimal128, and of DuckDB's widest DECIMAL.
inline constexpr int kDecimalDigits = 38;

struct Settings {
  /// The digits after the point, in every decimal. CQL has a scale for each value, and Arrow one for a
  /// column.
  int scale = 9;
  /// Columns of these names come as the text that an export writes, which holds any value.
  std::vector<std::string> text_columns;
  /// How many token ranges of a table are read at once.
  std::size_t jobs = 4;
  std::optional<Consistency> consistency;
};

/// Returns once the client has closed `control`, a Unix socket, and every stream has ended.
Result<> serve_streams(Session& session, const Settings& settings, int control);

}  // namespace sibila::tools::arrow
