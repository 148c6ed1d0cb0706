#pragma once

#include <span>

#include "api/json.h"
#include "store/imports.h"
#include "store/overview.h"
#include "weather/chart.h"

/// Pulso's types as the API shows them.
namespace pulso::api {

/// In the order of store::Status.
inline constexpr std::array<std::string_view, 3> kStatusNames{"activa", "silenciosa", "nunca"};

Json encode(const Station& station);
Json encode(const store::Overview& overview);
Json encode(const DaySummary& summary);
Json encode(const store::Import& made);
/// Temperature and humidity are always there, if only as null; the other measures only where they were taken.
Json encode(const std::string& station_id, const Sample& sample);

/// The records and the months of some days.
Json encode_records(std::span<const DaySummary> days);

/// Adds each measure's figures and points, the rain and the wind rose.
void add_chart(Object& series, const Chart& chart);

}  // namespace pulso::api
