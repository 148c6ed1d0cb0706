#pragma once

#include "store/database.h"
#include "weather/station.h"

namespace pulso::store {

/// A file's readings for one station. Its id is their origin.
struct Import {
  std::string id;
  std::string file;
  /// When it was made.
  Instant time;
  /// From its first reading to its last.
  Span span;
  /// How many are still stored. Only list_imports() fills it in.
  int readings = 0;
};

Result<std::optional<Import>> find_import(Work& work, const Station& station, const std::string& id);
/// Newest first, without those whose readings have all been deleted.
Result<std::vector<Import>> list_imports(Work& work, const Station& station);
/// Call it before each part of an import is stored, so that one which is interrupted can be deleted too.
Result<> note_import(Work& work, const Station& station, const std::string& id, const std::string& file,
                     std::span<const Reading> part);

}  // namespace pulso::store
