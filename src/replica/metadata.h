#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <unordered_map>
#include <vector>

#include "base/random.h"
#include "replica/writer.h"
#include "ring/token.h"
#include "schema/schema.h"

namespace sibila::replica {

/// The first byte of a key in the metadata family.
enum class Section : char {
  kIdentity = 'I',
  kLog = 'L',        ///< By epoch: a change of schema.
  kBuilding = 'B',   ///< By an index's generation: the table's key where its build goes on.
  kRetired = 'R',    ///< By generation: data to reclaim.
  kUnswept = 'U',    ///< By a partition's prefix.
  kWriteTime = 'T',  ///< One that no live record exceeds.
  kClock = 'W',      ///< How far the clock had come at the last write of a node that serves alone.

  // Of a member of a cluster.
  kCluster = 'C',   ///< The cluster's state.
  kVote = 'V',      ///< Its acceptor for the next state.
  kAcceptor = 'P',  ///< By a partition's prefix.
  kHint = 'H',      ///< By host id and time.
  kBatch = 'G',     ///< By id: an entry of the batch log.
  kMark = 'M',      ///< By host id, or none for its own: how far a member's folder has come.
};

Bytes section_key(Section section, BytesView rest);
/// The keys, without their first byte, and their values.
Result<std::map<Bytes, Bytes>> load_section(storage::View& view, Section section);

/// Chosen when a store is made, and kept for its life.
struct Identity {
  Bytes host_id;
  std::vector<ring::Token> tokens;  ///< Ascending.
};

Result<Identity> load_or_make_identity(storage::Storage& storage, Random& random);

/// A schema, and how far this node's data has caught up with it. Immutable.
struct Catalog {
  schema::SchemaPtr schema;
  /// By their own generations and by those of their indexes.
  std::unordered_map<schema::Generation, schema::TablePtr> tables;
  std::set<schema::Generation> building;
  std::set<schema::Generation> retired;

  /// Null if the generation is retired.
  const schema::Table* find(schema::Generation generation) const;
};
using CatalogPtr = std::shared_ptr<const Catalog>;

/// The log of schema changes, and the catalog that it adds up to.
class Metadata {
 public:
  /// The log's changes apply to `base`, whose keyspaces are not stored.
  Result<> load(storage::View& view, schema::Schema base);

  const schema::Schema& base() const { return base_; }

  /// From any thread. For as long as a catalog is held, the data of its tables and indexes is not reclaimed.
  CatalogPtr catalog() const { return catalog_.load(); }
  /// The retired generations that no catalog which is still held has. From any thread.
  std::set<schema::Generation> reclaimable() const;

  /// Each commits the job's batch, then publishes a new catalog.
  Result<> change(Edit& edit, schema::Schema next);
  Result<> finish_building(Edit& edit, schema::Generation index);
  Result<> finish_reclaiming(Edit& edit, const std::vector<schema::Generation>& generations);

 private:
  Result<> publish(Edit& edit, Catalog next);

  schema::Schema base_;
  std::atomic<CatalogPtr> catalog_;
  mutable std::mutex superseded_mutex_;
  std::vector<std::weak_ptr<const Catalog>> superseded_;
  std::uint64_t first_epoch_ = 1;
  std::uint64_t next_epoch_ = 1;
};

}  // namespace sibila::replica
