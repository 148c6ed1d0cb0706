#pragma once

#include <array>
#include <map>

#include "weather/reading.h"

namespace pulso {

/// Counts readings by where the wind came from and how hard it blew.
struct WindRose {
  /// Clockwise from the one that is centred on north.
  static constexpr int kSectors = 16;
  /// Where each class of speed begins, in km/h. Below the first is calm, which has no direction.
  static constexpr std::array<int, 5> kSpeeds{2, 10, 20, 30, 50};
  static constexpr int kCalm = -1;

  /// The keys are stored, so they cannot change.
  static constexpr int key_of(int sector, int speed_class) { return 10 * sector + speed_class; }

  /// By key_of() or kCalm. No count is zero.
  std::map<int, int> counts;

  void add(const Reading& reading);
  void merge(const WindRose& other);
  int count(int key) const;
  int total() const;
  bool operator==(const WindRose&) const = default;
};

}  // namespace pulso
