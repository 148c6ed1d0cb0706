#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "exports/export_file.h"
#include "exports/glossary.h"
#include "exports/notes.h"
#include "exports/vocabulary.h"

namespace pulso::exports {

struct Column {
  std::size_t index = 0;
  /// Its cells in the header rows, the main row's first.
  std::vector<std::string> names;
  std::vector<std::string> words;
  Tags tags = 0;
  /// Whether some cell is neither empty nor a mark of a missing value.
  bool has_values = false;
  /// Only of a column that is named just "Wind", which at Weather Underground is a direction.
  bool has_compass_points = false;

  bool has(Tags any) const { return (tags & any) != 0; }
  bool says(std::string_view word) const { return std::ranges::count(words, word) > 0; }
  /// Whether a header row has that name, whatever its case, accents and punctuation.
  bool is_named(std::string_view name) const;
  /// For a message: column 3 "Temp (°C)".
  std::string label() const;
};

/// A table told apart into titles, header and data. It points into the grid.
struct Sheet {
  std::vector<Row> titles;
  std::vector<Column> columns;
  /// The rows of data whose cells line up with the columns.
  std::vector<Row> rows;
  /// Of the service that wrote the file, or null.
  const Glossary* glossary = nullptr;

  /// The column that a flag gives by name or number.
  Result<const Column*> given(std::string_view flag, std::string_view name) const;
  std::string list_columns() const;
};

/// Adds the rows that are damaged or out of line to `report.skipped`.
Result<Sheet> make_sheet(const tabular::Grid& grid, const Options& options, Export& report);

}  // namespace pulso::exports
