#pragma once

#include <string>
#include <vector>

#include "tools/arrow/arrow.h"
#include "types/type.h"

namespace sibila::tools::arrow {

/// The Arrow types that CQL's become.
enum class Form {
  kBoolean,
  kInteger,
  kFloating,
  kDecimal,
  kDate,
  kTime,
  kTimestamp,
  kUuid,
  kBinary,
  kString,
  kAsText,    ///< A string that spells a value of another type.
  kDuration,  ///< A struct, since DuckDB, Polars and Parquet round or refuse Arrow's intervals.
  kStruct,
  kList,
  kMap,
  kVector,
};

/// A column, or a part of one.
struct Field {
  std::string name;
  types::TypePtr type;
  Form form = Form::kBinary;
  /// The bytes of a value in Arrow, for the forms that have a fixed number.
  std::size_t width = 0;
  int scale = 0;  ///< Of a kDecimal.
  bool is_nullable = true;
  /// A map has one, as Arrow wants it: a struct of the key and the value.
  std::vector<Field> children;

  static Field of_column(std::string name, const types::TypePtr& type, const Settings& settings);
};

}  // namespace sibila::tools::arrow
