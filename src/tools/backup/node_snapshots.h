#pragma once

#include <list>

#include "tools/backup/backup.h"
#include "tools/backup/replica_merge.h"

namespace sibila::tools {

/// One running node's snapshot. node/system/snapshots.h is the other side.
class NodeSnapshot final : public ReplicaState {
 public:
  struct Answer {
    Bytes data;
    Bytes reached;
  };

  NodeSnapshot(Session& session, std::string name);
  ~NodeSnapshot() override;

  Result<Answer> ask(BytesView position);
  Result<Seconds> ask_time();
  Result<replica::Excerpt> read(const schema::Table& table, const Bytes& from) override;
  Result<> keep_alive() override;

  /// For messages.
  const std::string endpoint;

 private:
  Result<Rows> execute(const std::string& cql);

  Session& session_;
  const std::string id_;
  std::chrono::steady_clock::time_point asked_at_;
};

/// Snapshots of all the nodes that a backup reads, milliseconds apart.
struct NodeSnapshots {
  /// With `flushes`, every write from before the call is in their segments.
  Result<> take(const BackupSource& source, bool flushes, std::ostream& out);
  /// Runs `work` for all at once, each on a thread of its own, and gives the first failure.
  Result<> for_each(const std::function<Result<>(NodeSnapshot&)>& work);

  std::list<Session> sessions;
  std::list<NodeSnapshot> nodes;
  Bytes saved_schema;
  schema::Schema schema;
  /// By the slowest clock, so that a fast one takes no live value out of the backup.
  Seconds now = 0;
};

}  // namespace sibila::tools
