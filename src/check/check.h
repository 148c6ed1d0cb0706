#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/result.h"
#include "check/finding.h"
#include "schema/schema.h"
#include "sibila/consistency.h"

/// Judges CQL files with the real parser and planner, and without a database.
namespace sibila::check {

struct Source {
  std::string name;
  std::string text;  ///< UTF-8, with \n for line ends, and without the commands of cqlsh.

  /// From a file's bytes: UTF-8, or what its byte order mark says.
  static Result<Source> decode(std::string name, std::string_view bytes);
};

struct Settings {
  struct Levels {
    Consistency read = Consistency::kLocalQuorum;
    Consistency write = Consistency::kLocalQuorum;
  };

  /// With these, each keyspace gets the arithmetic of its copies.
  std::optional<Levels> levels;
  /// For that arithmetic, in place of the keyspaces' own.
  std::optional<schema::Replication> replication;
  std::vector<Rule> ignored;
};

/// "3", or "lima=3,cusco=2".
Result<schema::Replication> parse_replication(std::string_view text);

struct Report {
  std::vector<std::string> files;
  std::vector<Finding> findings;  ///< By file and line.
  std::size_t statements = 0;
  std::size_t silenced = 0;

  std::size_t count(Severity severity) const;
  std::string to_text() const;
  std::string to_json() const;
};

/// The sources are read as one script, but a query may come before its table.
Report check(std::span<const Source> sources, const Settings& settings);

}  // namespace sibila::check
