#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "check/finding.h"

namespace sibila::check {

/// What the files say of one table, beyond its definition.
struct TableHistory {
  Place place;
  std::optional<Place> grace_place;  ///< Of the last ALTER that set gc_grace_seconds.
  std::map<std::string, Place> index_places;
  /// By name, the columns of the indexes that Sibila lacks. What those serve is not known.
  std::map<std::string, std::string> foreign_indexes;

  bool has_expiring_writes = false;
  bool has_deletions = false;
  bool has_single_row_deletions = false;
  bool has_wider_deletions = false;  ///< Of ranges or of partitions.
  bool takes_key_from_clock = false;
  /// Of a SELECT that takes a partition's first few rows, lowest first, from its very start.
  std::optional<Place> head_read;
  /// For each index whose column a query restricts: whether any such query lacks the partition key.
  std::map<std::string, bool> is_index_scanned;
  /// By column.
  std::map<std::string, Place> additions;
  std::set<std::string> shrunk_collections;
};

}  // namespace sibila::check
