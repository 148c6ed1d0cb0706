#pragma once

#include <memory>
#include <mutex>
#include <set>
#include <unordered_map>
#include <vector>

#include "base/published.h"
#include "base/random.h"
#include "replica/edit.h"
#include "ring/token.h"
#include "schema/schema.h"

namespace sibila::replica {

/// Chosen when a store is made, and kept for its life.
struct Identity {
  Bytes host_id;
  std::vector<ring::Token> tokens;  ///< Ascending.
};

Result<Identity> load_or_make_identity(store::Store& store, Random& random);

/// A schema, and how far this node's data has caught up with it. Immutable.
struct Catalog {
  schema::SchemaPtr schema;
  /// By their own generations and by those of their indexes.
  std::unordered_map<schema::Generation, schema::TablePtr> tables;
  std::set<schema::Generation> building;

  /// Null if the generation is retired.
  const schema::Table* find(schema::Generation generation) const;
  bool is_built(schema::Generation index) const {
    return tables.contains(index) && !building.contains(index);
  }
};
using CatalogPtr = std::shared_ptr<const Catalog>;

/// The log of schema changes, and the catalog that it adds up to.
class Metadata {
 public:
  /// The log's changes apply to `base`, whose keyspaces are not stored.
  Result<> load(store::Snapshot& snapshot, schema::Schema base);

  const schema::Schema& base() const { return base_; }

  /// From any thread. For as long as a catalog is held, the store keeps the data of its tables and indexes.
  CatalogPtr catalog() const { return catalog_.load(); }
  /// From any thread. Holding it keeps no data.
  schema::SchemaPtr schema() const { return schema_.load(); }
  /// For jobs of the writer: only one that runs alone can change it.
  const Catalog& catalog_for_job() const { return *current_; }
  /// The newest catalog that has the generation and that somebody still holds, or null. From any thread.
  CatalogPtr held_catalog_with(schema::Generation generation) const;

  /// For jobs that run alone. Each commits the job's batch, then publishes a new catalog.
  Result<> change(Edit& edit, schema::Schema next);
  Result<> finish_building(Edit& edit, schema::Generation index);

 private:
  void publish(Catalog next);

  schema::Schema base_;
  CatalogPtr current_;
  Published<Catalog> catalog_;
  Published<schema::Schema> schema_;
  mutable std::mutex history_mutex_;
  /// The current one first, and the oldest last.
  std::vector<std::weak_ptr<const Catalog>> history_;
  std::uint64_t first_epoch_ = 1;
  std::uint64_t next_epoch_ = 1;
};

}  // namespace sibila::replica
