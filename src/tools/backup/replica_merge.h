#pragma once

#include "replica/excerpt.h"
#include "schema/schema.h"

namespace sibila::tools {

/// Some rows and deletions of one table.
struct BackupPiece {
  schema::TablePtr table;
  replica::Patch patch;
};

/// One node's data as of one moment: on that node, or in a folder of backups.
class ReplicaState {
 public:
  virtual ~ReplicaState() = default;

  virtual Result<replica::Excerpt> read(const schema::Table& table, const Bytes& from) = 0;
  /// While the others catch up with it.
  virtual Result<> keep_alive() { return {}; }
};

/// Goes through every table in the order of its keys, and makes one copy of the replicas'.
class ReplicaMerge {
 public:
  /// The replicas must outlive it. What has expired by `now` loses its value.
  ReplicaMerge(std::span<ReplicaState* const> replicas, std::vector<schema::TablePtr> tables, Seconds now);

  /// Nothing at the end.
  Result<std::optional<BackupPiece>> next();

 private:
  struct Source {
    ReplicaState* replica = nullptr;
    /// What has been read of it and not yet given.
    replica::Excerpt ahead;
  };

  Result<replica::Patch> merge_some(const schema::Table& table);

  std::vector<Source> sources_;
  const std::vector<schema::TablePtr> tables_;
  const Seconds now_;
  std::size_t tables_begun_ = 0;
  /// Of the last of those.
  replica::KeyRange rest_;
};

/// Those of that keyspace; or with no name, of all.
std::vector<schema::TablePtr> tables_in(const schema::Schema& schema, std::string_view keyspace = {});

}  // namespace sibila::tools
