#include "tools/backup/node_snapshots.h"

#include <future>
#include <set>

#include "base/random.h"
#include "node/system/snapshots.h"
#include "schema/change.h"
#include "tools/operations/survey.h"
#include "types/uuid.h"

namespace sibila::tools {
namespace {

/// A node that is joining holds nothing that counts yet, and one that is being removed is lost.
std::vector<ClusterSurvey::Node> holders_in(ClusterSurvey cluster) {
  std::erase_if(cluster.nodes, [](const ClusterSurvey::Node& member) {
    return member.status != "normal" && member.status != "leaving";
  });
  return std::move(cluster.nodes);
}

Failure changed_as_it_began() {
  return invalid("The schema or the ring changed as the backup began. Take it again");
}

}  // namespace

NodeSnapshot::NodeSnapshot(Session& session, std::string name)
    : endpoint(std::move(name)), session_(session), id_(types::format_uuid(system_random().uuid())) {}

NodeSnapshot::~NodeSnapshot() {  // NOLINT(bugprone-exception-escape): only for want of memory.
  static_cast<void>(ask(node::Snapshots::kEndOfBackup));
}

Result<Rows> NodeSnapshot::execute(const std::string& cql) {
  Result<Rows> rows = session_.execute(cql);
  if (!rows) return fail(rows.error().code, "Node {}: {}", endpoint, rows.error().message);
  return rows;
}

Result<NodeSnapshot::Answer> NodeSnapshot::ask(BytesView position) {
  asked_at_ = std::chrono::steady_clock::now();
  const Rows rows = TRY(
      execute(fmt::format("SELECT data, reached FROM system.backup WHERE id = {} AND position = 0x{} LIMIT 1",
                          id_, to_hex(position))));
  const auto bytes_in = [&](std::size_t column) -> Result<Bytes> {
    return TRY(rows[0].get<std::optional<Blob>>(column)).value_or(Blob()).bytes;
  };
  return Answer{TRY(bytes_in(0)), TRY(bytes_in(1))};
}

Result<Seconds> NodeSnapshot::ask_time() {
  const Rows rows = TRY(execute("SELECT toUnixTimestamp(now()) FROM system.local"));
  return TRY(rows[0].get<std::int64_t>(0)) / 1000;
}

Result<replica::Excerpt> NodeSnapshot::read(const schema::Table& /*table*/, const Bytes& from) {
  Answer answer = TRY(ask(from));
  if (answer.reached <= from) return fail(ErrorCode::kProtocol, "Node {} sent no rows", endpoint);
  return replica::Excerpt{TRY(replica::decode_patch(answer.data)), std::move(answer.reached)};
}

Result<> NodeSnapshot::keep_alive() {
  if (std::chrono::steady_clock::now() - asked_at_ > node::Snapshots::kLongestSilence / 4)
    TRY(ask(node::Snapshots::kStillWanted));
  return {};
}

Result<> NodeSnapshots::take(const BackupSource& source, bool flushes, std::ostream& out) {
  TRY(check_server_release(source.session));
  const ClusterSurvey cluster = TRY(ClusterSurvey::take(source.session));
  const std::vector<ClusterSurvey::Node> holders = holders_in(cluster);
  const bool reads_one = !source.reach || cluster.nodes.size() == 1;
  if (reads_one) nodes.emplace_back(source.session, "of the target");
  for (const ClusterSurvey::Node& member : std::span(holders).first(reads_one ? 0 : holders.size())) {
    if (member.is_up) {
      nodes.emplace_back(sessions.emplace_back(TRY(source.reach(member.endpoint))), member.endpoint);
    } else if (source.skips_down_nodes) {
      out << fmt::format("Node {} is down, so what it alone holds is left out\n", member.endpoint);
    } else {
      return invalid("Node {} is down, and may alone hold some writes. Start it, or give --force",
                     member.endpoint);
    }
  }
  now = system_clock().now_seconds();
  for (NodeSnapshot& node : nodes) now = std::min(now, TRY(node.ask_time()));
  // A node that gained ranges after its flush might have their rows in no segment.
  std::set<Bytes> placements;
  std::mutex mutex;
  const auto flush = [&](NodeSnapshot& node) -> Result<> {
    const NodeSnapshot::Answer flushed = TRY(node.ask(node::Snapshots::kFlush));
    const std::lock_guard lock(mutex);
    placements.insert(flushed.reached);
    return {};
  };
  if (flushes) TRY(for_each(flush));

  // Every snapshot is taken before any is read, so that they are close in time.
  std::set<Bytes> versions;
  for (NodeSnapshot& node : nodes) {
    NodeSnapshot::Answer start = TRY(node.ask(node::Snapshots::kStartOfBackup));
    schema = {};
    TRY(schema::apply_change(schema, start.data));
    versions.insert(schema.version);
    placements.insert(start.reached);
    saved_schema = std::move(start.data);
  }
  if (versions.size() != 1 || placements.size() != 1) return changed_as_it_began();
  constexpr auto kId = &ClusterSurvey::Node::id;
  if (!std::ranges::equal(holders, holders_in(TRY(ClusterSurvey::take(source.session))), {}, kId, kId))
    return changed_as_it_began();
  return {};
}

Result<> NodeSnapshots::for_each(const std::function<Result<>(NodeSnapshot&)>& work) {
  std::vector<std::future<Result<>>> outcomes;
  for (NodeSnapshot& node : nodes) outcomes.push_back(std::async(std::launch::async, work, std::ref(node)));
  for (std::future<Result<>>& outcome : outcomes) TRY(outcome.get());
  return {};
}

}  // namespace sibila::tools
