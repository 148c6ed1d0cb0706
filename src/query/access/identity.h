#pragma once

#include <cstdint>
#include <string>

namespace sibila::query {

/// In whose name a statement runs.
struct Identity {
  enum class Kind : std::uint8_t {
    kAnonymous,  ///< A client of a server without passwords: it may do all but manage roles.
    kOwner,      ///< The process that holds the data folder: it may do all.
    kRole,
  };

  Kind kind = Kind::kAnonymous;
  std::string role;
  std::uint64_t generation = 0;  ///< The role's, at the login.

  bool operator==(const Identity&) const = default;
};

}  // namespace sibila::query
