#include "tools/backup/backup.h"

#include <list>

#include "base/random.h"
#include "node/system/patch_version.h"
#include "node/system/snapshots.h"
#include "replica/excerpt.h"
#include "schema/change.h"
#include "tools/backup/archive.h"
#include "tools/operations/survey.h"
#include "types/uuid.h"

namespace sibila::tools {
namespace {

/// One node's snapshot, and what has been read of it and is not yet in the file.
class NodeSnapshot {
 public:
  struct Piece {
    Bytes data;
    Bytes reached;
  };

  NodeSnapshot(Session& session, std::string endpoint) : session_(session), endpoint_(std::move(endpoint)) {}
  ~NodeSnapshot() {
    static_cast<void>(ask(node::Snapshots::kEndOfBackup));
  }  // NOLINT(bugprone-exception-escape)

  Result<Piece> ask(BytesView position) {
    asked_at_ = std::chrono::steady_clock::now();
    const Result<Rows> rows = session_.execute(
        fmt::format("SELECT data, reached FROM system.backup WHERE id = {} AND position = 0x{} LIMIT 1", id_,
                    to_hex(position)));
    if (!rows) return fail(rows.error().code, "Node {}: {}", endpoint_, rows.error().message);
    const auto bytes_in = [&](std::size_t column) -> Result<Bytes> {
      return TRY((*rows)[0].get<std::optional<Blob>>(column)).value_or(Blob()).bytes;
    };
    return Piece{TRY(bytes_in(0)), TRY(bytes_in(1))};
  }

  Result<Seconds> ask_time() {
    const Result<Rows> rows = session_.execute("SELECT toUnixTimestamp(now()) FROM system.local");
    if (!rows) return fail(rows.error().code, "Node {}: {}", endpoint_, rows.error().message);
    return TRY((*rows)[0].get<std::int64_t>(0)) / 1000;
  }

  /// Reads on, unless it has got past `position` already.
  Result<> read_from(const Bytes& position) {
    if (reached > position) {
      if (std::chrono::steady_clock::now() - asked_at_ > node::Snapshots::kLongestSilence / 4)
        TRY(ask(node::Snapshots::kStillWanted));
      return {};
    }
    Piece piece = TRY(ask(position));
    if (piece.reached <= position) return fail(ErrorCode::kProtocol, "Node {} sent no rows", endpoint_);
    unwritten = TRY(replica::decode_patch(piece.data));
    reached = std::move(piece.reached);
    return {};
  }

  replica::Patch unwritten;
  Bytes reached;

 private:
  Session& session_;
  const std::string endpoint_;
  std::chrono::steady_clock::time_point asked_at_;
  const std::string id_ = types::format_uuid(system_random().uuid());
};

Result<> copy_table(std::list<NodeSnapshot>& nodes, const schema::Table& table, Seconds now,
                    ArchiveWriter& archive) {
  for (NodeSnapshot& node : nodes) node.reached.clear();
  for (replica::KeyRange rest = replica::keys_of(table.generation); rest.lower < rest.upper;) {
    for (NodeSnapshot& node : nodes) TRY(node.read_from(rest.lower));
    rest.lower = std::ranges::min_element(nodes, {}, &NodeSnapshot::reached)->reached;
    replica::Patch merged;
    for (NodeSnapshot& node : nodes)
      TRY(replica::merge_into(merged, replica::take_before(node.unwritten, rest.lower)));
    // Without what is hidden, since a restore may purge a deletion before the next piece comes. An expired
    // cell loses its value and keeps its stamp, which still hides older cells.
    TRY(replica::normalise(merged, table, {.expired = now}));
    if (!merged.empty()) TRY(archive.add(replica::encode_patch(merged)));
  }
  return {};
}

/// By the slowest clock, so that a fast one takes no live value out of the backup.
Result<Seconds> earliest_time(std::list<NodeSnapshot>& nodes) {
  Seconds earliest = system_clock().now_seconds();
  for (NodeSnapshot& node : nodes) earliest = std::min(earliest, TRY(node.ask_time()));
  return earliest;
}

/// Takes every snapshot before any is read, so that they are close in time. Gives their schema.
Result<Bytes> take_snapshots(std::list<NodeSnapshot>& nodes, schema::Schema& schema) {
  std::optional<Bytes> moment;
  Bytes saved;
  for (NodeSnapshot& node : nodes) {
    NodeSnapshot::Piece start = TRY(node.ask(node::Snapshots::kStartOfBackup));
    schema = {};
    TRY(schema::apply_change(schema, start.data));
    if (const Bytes own = schema.version + start.reached; std::exchange(moment, own).value_or(own) != own)
      return invalid("The schema or the ring changed as the backup began. Take it again");
    saved = std::move(start.data);
  }
  return saved;
}

}  // namespace

Result<> check_server_release(Session& session) {
  const Result<Prepared> asked = session.prepare("SELECT patch_version FROM system.restore");
  if (!asked && asked.error().code == ErrorCode::kInvalid) return node::tool_of_another_release();
  return {};
}

Result<> take_backup(const BackupSource& source, const std::filesystem::path& file, std::ostream& out) {
  ArchiveWriter archive = TRY(ArchiveWriter::create(file));
  const ClusterSurvey cluster = TRY(ClusterSurvey::take(source.session));
  TRY(check_server_release(source.session));
  std::list<Session> sessions;
  std::list<NodeSnapshot> nodes;
  if (!source.reach || cluster.nodes.size() == 1) {
    nodes.emplace_back(source.session, "of the target");
  } else {
    for (const ClusterSurvey::Node& member : cluster.nodes) {
      if (member.status == "left") continue;
      if (member.is_up) {
        nodes.emplace_back(sessions.emplace_back(TRY(source.reach(member.endpoint))), member.endpoint);
      } else if (source.skips_down_nodes) {
        out << fmt::format("Node {} is down, so what it alone holds is left out\n", member.endpoint);
      } else {
        return invalid("Node {} is down, and may alone hold some writes. Start it, or give --force",
                       member.endpoint);
      }
    }
  }
  const Seconds now = TRY(earliest_time(nodes));
  schema::Schema schema;
  TRY(archive.add(TRY(take_snapshots(nodes, schema))));
  for (const auto& [keyspace_name, keyspace] : schema.keyspaces) {
    for (const auto& [name, table] : keyspace->tables) TRY(copy_table(nodes, *table, now, archive));
  }
  TRY(archive.finish());
  nodes.clear();
  return verify_backup(file, out);
}

}  // namespace sibila::tools
