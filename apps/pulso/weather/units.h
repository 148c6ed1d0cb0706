#pragma once

#include <cmath>

/// Conversions to the units in kMeasures.
namespace pulso::units {

/// Four decimals are finer than any instrument, and drop the noise that a conversion leaves.
inline double tidy(double value) {
  return std::round(value * 1e4) / 1e4;
}

/// Drops what summing leaves, as in 0.1 + 0.2, and the sign of a zero.
inline double without_noise(double value) {
  return std::round(value * 1e8) / 1e8 + 0.0;
}

inline double from_fahrenheit(double degrees) {
  return tidy((degrees - 32) / 1.8);
}
inline double from_inches_of_mercury(double inches) {
  return tidy(inches * 33.8639);
}
inline double from_miles_an_hour(double speed) {
  return tidy(speed * 1.609344);
}
inline double from_metres_a_second(double speed) {
  return tidy(speed * 3.6);
}
inline double from_inches(double inches) {
  return tidy(inches * 25.4);
}

}  // namespace pulso::units
