// An input is an Envelope. Two simulated members do some work that sends messages of its kind, and it is laid
// over one of those on its way: the one whose place among them is its `call`.

#include "base/log.h"
#include "cluster/messenger.h"
#include "cql/script.h"
#include "fuzz/targets/database.h"
#include "node/link_format.h"
#include "simulation/world.h"

namespace sibila::fuzz {
namespace {

using namespace std::chrono_literals;
namespace wire = cluster::wire;
using simulation::Machine;
using simulation::World;

cluster::Settings member_settings() {
  return {.seeds = {World::endpoint_of(0), World::endpoint_of(1)}, .heals = false};
}

/// Any statement may fail.
void attempt(World& world, std::string_view script, Consistency level = Consistency::kAll) {
  for (const cql::ScriptStatement& statement : cql::split_script(script).statements)
    static_cast<void>(world.execute(world[0], std::string(statement.text), level));
}

/// Of a cluster whose replicas differ.
std::vector<std::unique_ptr<simulation::Disk>> make_disks() {
  log::set_level(log::Level::kError);
  google::protobuf::SetLogHandler(nullptr);
  World world(1);
  for (int i = 0; i < 2; ++i) world.add_machine(member_settings());
  SIBILA_CHECK(world.run_until([&] { return world.is_calm(); }));
  attempt(world,
          "CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 2};");
  attempt(world, kSampleTables);
  attempt(world, R"(
    CREATE KEYSPACE single WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
    CREATE TABLE single.n (k int PRIMARY KEY, total counter);)");
  attempt(world, "UPDATE t SET s = 2 WHERE k = 2 AND j = 'a' IF s = null;");
  // Each misses a write, so that a repair sends rows whichever of them leads it.
  for (const std::size_t at : {1, 0}) {
    world[at].start();
    SIBILA_CHECK(world.run_until([&] { return world.is_calm(); }));
    world[1 - at].crash();
    const auto write =
        fmt::format("UPDATE t SET s = 4, u.a = 2 WHERE k = 2 AND j = 'a' AND c = {} AND d = (1, 'x')", at);
    require(world.execute(world[at], write, Consistency::kOne));
  }
  std::vector<std::unique_ptr<simulation::Disk>> disks;
  for (Machine& machine : world.machines) disks.push_back(machine.disk->copy());
  return disks;
}

void start_members(World& world) {
  static const auto disks = make_disks();
  for (const auto& disk : disks) {
    Machine& machine = world.machines.emplace_back(world, world.machines.size(), member_settings());
    machine.disk = disk->copy();
    machine.start();
  }
  SIBILA_CHECK(world.run_until([&] { return world[0].is_ready && world[1].is_ready; }));
}

constexpr std::string_view kReads = R"(
  SELECT JSON * FROM t WHERE k IN (1, 2) AND j = 'a' AND c < 9 ORDER BY c ASC;
  SELECT count(s) FROM t WHERE v > 0 AND m CONTAINS KEY 1 AND k = 2 AND j = 'a' ALLOW FILTERING;
  SELECT JSON * FROM n;
)";

void ask_for_traces(World& world) {
  wire::TraceIds wanted;
  wanted.set_wants_all(true);
  static_cast<void>(world.operate([&](Completion<> done) {
    world[0].cluster->find_traces(wanted,
                                  [end = std::move(done)](const Result<wire::Traces>&) mutable { end({}); });
  }));
}

/// The second member leaves for TAKE_CHANGES.
void read_changes(World& world, wire::Kind kind) {
  attempt(world, R"(
    ALTER TABLE t WITH cdc = true;
    UPDATE t SET s = 1, v = 3, m[5] = now() WHERE k = 1 AND j = 'a' AND c = 1.00 AND d = (1, 'x');
    DELETE FROM t WHERE k = 2 AND j = 'a' AND c <= 0;)");
  if (kind == wire::TAKE_CHANGES) {
    world[1].cluster->decommission(true, [](const Result<>&) {});
    world.run_until([&] { return world[1].end.has_value(); }, 5s);
  }
  if (!world[0].is_running()) return;
  static_cast<void>(world.operate([&](Completion<> done) {
    world[0].cluster->read_changes(
        {"ks", "t"}, [end = std::move(done)](const Result<cluster::ChangePage>&) mutable { end({}); });
  }));
}

/// Work that sends messages of that kind, and then uses what they left behind.
void exercise(World& world, wire::Kind kind) {
  switch (kind) {
    case wire::READ:
    case wire::FETCH: return attempt(world, kReads);
    case wire::INCREMENT:
      for (int k = 0; k < 10; ++k)
        attempt(world, fmt::format("UPDATE single.n SET total = total + 1 WHERE k = {};", k));
      return attempt(world, "SELECT JSON * FROM single.n;");
    case wire::WRITE:
      attempt(world, R"(
        UPDATE t USING TTL 1 SET s = 1, v = 3, l = ['2021-01-01'], m[5] = now(), u.b = 'c'
          WHERE k = 1 AND j = 'a' AND c = 1.00 AND d = (1, 'x');
        DELETE FROM t WHERE k = 2 AND j = 'a' AND c <= 0;
        UPDATE n SET total = total + 5 WHERE k = 1;)");
      for (Machine& machine : world.machines) {
        if (!machine.is_running()) continue;
        require(machine.replica->compact());
      }
      break;
    case wire::PAXOS:
      attempt(world, R"(
        UPDATE t SET s = 5 WHERE k = 1 AND j = 'a' IF s = 1;
        UPDATE t SET s = 6 WHERE k = 1 AND j = 'a' IF s = 5;)");
      break;
    case wire::KEEP_BATCH:
    case wire::DROP_BATCH:
      attempt(world, R"(BEGIN BATCH INSERT INTO t (k, j, s) VALUES (1, 'a', 8)
                        DELETE FROM t WHERE k = 2 AND j = 'a' APPLY BATCH;)");
      world.run_for(15s);
      break;
    case wire::RECEIPTS:
      attempt(world, R"(
        CREATE MATERIALIZED VIEW by_v AS SELECT v, k, j, c, d FROM t PRIMARY KEY (v, k, j, c, d);
        UPDATE t SET v = 3 WHERE k = 1 AND j = 'a' AND c = 1.00 AND d = (1, 'x');)");
      world.run_for(2s);
      break;
    case wire::TRACES: return ask_for_traces(world);
    case wire::CHANGES:
    case wire::CHANGES_SEEN:
    case wire::TAKE_CHANGES: return read_changes(world, kind);
    case wire::PING: return world.run_for(2s);
    case wire::VOTE:
    case wire::LEARN:
    case wire::SNAPSHOT:
      attempt(world, "ALTER TABLE t ADD w vector<float, 2>; INSERT INTO t (k, j, s) VALUES (1, 'a', 8);");
      world.run_for(1s);
      static_cast<void>(world.execute(world[1], "DESCRIBE SCHEMA"));
      break;
    case wire::UNREPAIRED:
    case wire::COMPARE:
    case wire::MEND:
    case wire::REPAIRED:
    case wire::PROGRESS:
      static_cast<void>(
          world.operate([&](Completion<> done) { world[0].cluster->repair(false, std::move(done)); }));
      world.run_until([&] { return world.is_calm(); }, 5s);
      break;
    default: world.add_machine(member_settings()); world.run_until([&] { return world[2].is_ready; }, 5s);
  }
  attempt(world, kReads);
}

using Overlay = std::function<bool(std::size_t to, const wire::Envelope& message, std::uint64_t place)>;

/// `overlay` sees each message of that kind and direction, and says whether it has taken it.
void run_cluster(World& world, wire::Kind kind, bool is_reply, const Overlay& overlay) {
  start_members(world);
  world.filter = [&, place = std::uint64_t{0}](std::size_t, std::size_t to,
                                               const wire::Envelope& message) mutable {
    if (message.kind() == kind && message.is_reply() == is_reply) return overlay(to, message, place++);
    // A node asks for a snapshot when it has missed an entry, and replays a batch that was not dropped.
    return (kind == wire::SNAPSHOT && message.kind() == wire::LEARN) ||
           (kind == wire::KEEP_BATCH && message.kind() == wire::DROP_BATCH);
  };
  exercise(world, kind);
}

void run_messages(BytesView input) {
  BytesView framed = input;
  static_cast<void>(node::take_message(framed));
  if (input.starts_with(node::kLinkMagic)) static_cast<void>(node::read_opening(input));
  wire::Envelope given;
  if (!given.ParseFromString(Bytes(input)) || !wire::Kind_IsValid(given.kind())) return;
  const std::uint64_t chosen = given.call();
  given.clear_call();
  World world(1);
  run_cluster(world, given.kind(), given.is_reply(),
              [&](std::size_t to, wire::Envelope message, std::uint64_t place) {
                if (place != chosen || to >= world.machines.size()) return false;
                message.clear_body();
                message.MergeFrom(given);
                world[to].receive(message.SerializeAsString());
                return true;
              });
}

std::vector<Bytes> message_seeds() {
  constexpr std::uint64_t kOfEachKind = 5;
  std::vector<Bytes> seeds{node::make_opening(false, node::LinkPurpose::kData), {}};
  node::append_frame(seeds.back(), "x");
  for (int kind = wire::Kind_MIN; kind <= wire::Kind_MAX; ++kind) {
    for (const bool is_reply : {false, true}) {
      wire::Envelope seed;
      seed.set_kind(static_cast<wire::Kind>(kind));
      seed.set_is_reply(is_reply);
      const std::size_t before = seeds.size();
      World world(1);
      run_cluster(world, seed.kind(), is_reply,
                  [&](std::size_t, const wire::Envelope& message, std::uint64_t place) {
                    seed.set_call(place);
                    seed.set_body(message.body());
                    if (place < kOfEachKind) seeds.push_back(seed.SerializeAsString());
                    return false;
                  });
      if (seeds.size() == before) require(Result<>(invalid("No {} was sent", wire::Kind_Name(seed.kind()))));
    }
  }
  return seeds;
}

}  // namespace

const Target kMessages{"messages", Target::Form::kProtobuf, run_messages, message_seeds};

}  // namespace sibila::fuzz
