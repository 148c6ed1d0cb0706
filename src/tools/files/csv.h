#pragma once

#include <string>
#include <string_view>

#include "tabular/csv.h"

/// What a database's CSV has beyond tabular/csv.h: cqlsh's escapes, and fields that read back exactly.
namespace sibila::tools::files {

tabular::CsvSyntax csv_syntax(char delimiter, bool is_from_cqlsh);

/// What the backslashes in these whole lines say of their writer.
enum class Backslashes { kPlain, kFromCqlsh, kUnclear };
Backslashes judge_backslashes(std::string_view lines, char delimiter);

/// In quotes if `is_quoted`, or if it would not read back the same without.
void append_csv_field(std::string& out, std::string_view text, char delimiter, bool is_quoted = false);

}  // namespace sibila::tools::files
