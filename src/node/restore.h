#pragma once

#include "cluster/view.h"
#include "replica/patch.h"

/// The server's side of `sibila restore`.
namespace sibila::node {

/// `current` with the backup's keyspaces, or only `keyspace` if that is given, and perhaps with those of its
/// roles that it lacks. It replaces nothing.
Result<schema::Schema> with_restored(const schema::Schema& current, BytesView saved,
                                     std::string_view keyspace, bool with_roles, const cluster::View& ring);

/// `saved` is a table's id and a patch. This gives the patch for that table as it is now.
Result<replica::Patch> restored_patch(const schema::Schema& current, std::string_view keyspace,
                                      BytesView saved);

}  // namespace sibila::node
