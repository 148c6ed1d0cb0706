#include "ring/consistency.h"

#include <array>
#include <utility>

#include "base/text.h"

namespace sibila::ring {
namespace {

/// By protocol code.
constexpr std::array<std::string_view, 11> kLevelNames = {
    "ANY",          "ONE",         "TWO",    "THREE",        "QUORUM",   "ALL",
    "LOCAL_QUORUM", "EACH_QUORUM", "SERIAL", "LOCAL_SERIAL", "LOCAL_ONE"};

}  // namespace

std::string_view name_of(Consistency level) {
  return kLevelNames.at(std::to_underlying(level));
}

std::optional<Consistency> parse_consistency(std::string_view name) {
  for (std::size_t code = 0; code < kLevelNames.size(); ++code) {
    if (equals_ignoring_case(name, kLevelNames[code])) return static_cast<Consistency>(code);
  }
  return std::nullopt;
}

int replicas_needed(Consistency level, int copies) {
  switch (level) {
    case Consistency::kAny:
    case Consistency::kOne:
    case Consistency::kLocalOne: return 1;
    case Consistency::kTwo: return 2;
    case Consistency::kThree: return 3;
    case Consistency::kAll: return copies;
    default: return copies / 2 + 1;
  }
}

std::optional<Consistency> consistency_from_code(std::uint16_t code) {
  if (code >= kLevelNames.size()) return std::nullopt;
  return static_cast<Consistency>(code);
}

}  // namespace sibila::ring
