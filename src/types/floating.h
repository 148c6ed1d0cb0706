#pragma once

#include <optional>
#include <string>
#include <string_view>

/// Floating-point numbers as Java spells them: 1.0, 1.5E10, NaN, -Infinity.
namespace sibila::types {

std::string format_floating(float value);
std::string format_floating(double value);

/// A number past the type's range is infinite, or zero.
std::optional<float> parse_float(std::string_view text);
std::optional<double> parse_double(std::string_view text);

}  // namespace sibila::types
