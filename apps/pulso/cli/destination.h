#pragma once

#include <memory>

#include "api/network.h"
#include "store/imports.h"

namespace pulso::cli {

/// What an import is listed under.
struct ImportLabel {
  std::string id;
  std::string file;
};

/// Where an import goes: a database, or a running Pulso.
class Destination {
 public:
  virtual ~Destination() = default;

  /// Null if there is none.
  virtual Result<StationPtr> find(const std::string& id) = 0;
  virtual Result<> add(const Station& station) = 0;
  virtual Result<std::vector<store::Import>> imports(const Station& station) = 0;
  /// Without a label they are stored as a station's own uploads are.
  virtual Result<store::Tally> record(const StationPtr& station, std::span<const Reading> readings,
                                      const std::optional<ImportLabel>& label) = 0;

  Limits limits;
  store::Retention retention;
};

Result<std::unique_ptr<Destination>> open_database(const api::NetworkSettings& settings);
Result<std::unique_ptr<Destination>> open_url(std::string url, std::string key);

}  // namespace pulso::cli
