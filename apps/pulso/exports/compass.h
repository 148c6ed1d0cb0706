#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pulso::exports {

/// Reads a column of compass points. O is west in Spanish and Portuguese but east in German, so the
/// column's other letters decide.
class Compass {
 public:
  void observe(std::string_view folded);
  std::optional<double> degrees(std::string_view folded) const;

 private:
  bool has_east_ = false;
  bool has_west_ = false;
};

}  // namespace pulso::exports
