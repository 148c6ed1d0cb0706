#pragma once

#include "cluster/view.h"
#include "replica/patch.h"

/// The server's side of `sibila restore`.
namespace sibila::node {

struct RestoreScope {
  /// Only this one, and then no role is made. Empty for all.
  std::string keyspace;
  /// Whether it may make roles and grant them rights, as a client that has not logged in may not.
  bool with_roles = false;
  /// Whether it makes roles even though they may have been dropped from this database.
  bool despite_drops = false;
};

/// `current` with what the backup adds to it. It replaces nothing.
Result<schema::Schema> with_restored(const schema::Schema& current, BytesView saved,
                                     const RestoreScope& scope, const cluster::View& ring);

/// `saved` is a table's id and a patch. This gives the patch for that table as it is now.
Result<replica::Patch> restored_patch(const schema::Schema& current, std::string_view keyspace,
                                      BytesView saved);

}  // namespace sibila::node
