#pragma once

#include "design/model/model.h"
#include "design/sql/script.h"

namespace sibila::design {

/// A comment that tells the designer something, such as `-- keep: 30 days`.
struct Directive {
  enum class Kind { kRows, kRate, kKeep, kBytes, kWrites, kName, kBucket, kPartition };

  Kind kind = Kind::kName;
  Place place;
  std::string word;
  double amount = 0;
  Period period;
  /// The columns that it names; for kName the name; for kWrites its items.
  Names names;

  bool is_for_query() const { return kind >= Kind::kName; }
};

/// Other comments are left out. A directive that is misspelt or malformed is an error.
Result<std::vector<Directive>> read_directives(const std::vector<Comment>& comments);

Result<> apply_to_table(const Directive& directive, SourceTable& table);

/// The column that a directive means by `word`: one with that name, or with that name in lower case.
Result<std::string> directive_column(const Directive& directive, const std::string& word,
                                     const Names& columns);

}  // namespace sibila::design
