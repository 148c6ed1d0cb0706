#pragma once

#include <optional>
#include <string>

#include "exports/columns.h"
#include "exports/compass.h"
#include "exports/unit.h"

namespace pulso::exports {

struct CellValue {
  /// Not yet converted. Absent if the cell is missing or unreadable.
  std::optional<double> number;
  /// The unit that the cell itself gives, or null.
  const Unit* unit = nullptr;
  bool is_unreadable = false;
};

/// Reads the cells of one sheet, with the decimal mark that its numbers prove.
class CellReader {
 public:
  static Result<CellReader> make(const Sheet& sheet, const MeasureColumns& columns, const Options& options,
                                 Notes& notes);

  CellValue read(Measure measure, std::string_view cell) const;
  bool has_decimal_comma() const { return marks_[Measure::kTemperature] == ','; }

 private:
  PerMeasure<char> marks_;
  /// 0.1 for a column in tenths.
  PerMeasure<double> scales_;
  bool is_mark_given_ = false;
  Compass compass_;
};

}  // namespace pulso::exports
