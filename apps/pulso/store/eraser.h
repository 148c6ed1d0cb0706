#pragma once

#include "store/recorder.h"

namespace pulso::store {

struct Erased {
  std::int64_t readings = 0;
  int days = 0;
  /// A day that the span cuts, although some of its readings are left only in its summary. If there is one,
  /// nothing was deleted.
  std::optional<Date> indivisible;
};

/// Deletes a station's readings, and makes each day's count, summary and extremes those of what is left. No
/// upload of the station is stored while it lives. After a failure, the same call finishes the work: a day's
/// summary, by which the day is found, says that there is something to delete until there is not.
class Eraser {
 public:
  Eraser(Work& work, Recorder& recorder, StationPtr station)
      : work_(work),
        station_(std::move(station)),
        retention_(recorder.retention()),
        pause_(recorder, station_->id) {}

  /// What erase() would do.
  Result<Erased> preview(Span span);
  Result<Erased> erase(Span span);
  /// What erase_origin() would do.
  Result<Erased> preview_origin(std::string_view origin);
  /// Takes out an import, or the simulation. The values that it hid show again.
  Result<Erased> erase_origin(std::string_view origin);

 private:
  /// What a span does to a day.
  struct Cut {
    DaySummary before;
    /// Without readings if none is left.
    DaySummary after;
  };

  Result<std::vector<Cut>> plan(Span span, Erased& erased);
  /// The days that have something of the origin.
  Result<std::vector<DaySummary>> plan(std::string_view origin, Erased& erased);
  Result<> erase_from_day(std::string_view origin, const DaySummary& summary);
  /// Gives each day the count and the extremes of its summary, and then stores or deletes that.
  Result<> replace_summaries(std::span<const DaySummary> summaries);

  Work& work_;
  const StationPtr station_;
  const Retention retention_;
  const Recorder::Pause pause_;
};

}  // namespace pulso::store
