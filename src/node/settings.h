#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "replica/writer.h"
#include "storage/rocks.h"

namespace sibila::node {

struct Settings {
  /// Without one, the data is in memory and is lost at the end.
  std::optional<std::filesystem::path> data_folder;
  replica::SyncMode sync = replica::SyncMode::kAlways;
  std::size_t memory = storage::kDefaultMemory;

  std::string cluster_name = "Test Cluster";
  std::string data_centre = "datacenter1";
  std::string rack = "rack1";
  /// Where clients reach this node: an inet value, and a port.
  Bytes address{127, 0, 0, 1};
  std::uint16_t port = 9042;
};

}  // namespace sibila::node
