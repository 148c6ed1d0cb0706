#pragma once

#include "tools/copy/catalog.h"

namespace sibila::tools::copy {

/// The catalogs of two sides between which data can go.
struct Pairing {
  Catalog source;
  Catalog destination;

  /// Refuses a source that lacks what is asked for, two sides that are one, and a table or a type that both
  /// have in different shapes.
  static Result<Pairing> read(const Side& from, const Side& to, const Settings& settings);
};

}  // namespace sibila::tools::copy
