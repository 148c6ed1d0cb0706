#pragma once

#include "design/model/model.h"
#include "design/writes/supports.h"

namespace sibila::design {

/// The designed tables of a relational table that commands write to.
struct TablesOfSource {
  /// Has each row by its primary key, and decides every change.
  const Table* home = nullptr;
  /// For each other unique set that a command must keep, or finds its row by.
  std::vector<std::pair<Names, const Table*>> claims;
  /// Every other table that has anything of its rows.
  std::vector<const Table*> copies;
  /// Whether a row's copies can be written twice, so that the order of those writes matters.
  bool has_versions = false;
};

/// Asks `supports` for the home and the claims. It gives nothing in a round that still lacks one.
std::optional<TablesOfSource> find_tables(const SourceTable& source, const Model& model,
                                          const std::vector<Table>& tables, Supports& supports);

}  // namespace sibila::design
