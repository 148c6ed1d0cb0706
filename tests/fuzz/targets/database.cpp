#include "fuzz/targets/database.h"

#include "base/text.h"
#include "cql/script.h"
#include "node/system/catalog.h"
#include "protocol/decode_response.h"
#include "protocol/encode_response.h"
#include "replica/excerpt.h"
#include "replica/soundness.h"
#include "types/value.h"

namespace sibila::fuzz {
namespace {

void check_readable(const Result<protocol::Reply>& reply, int version) {
  SIBILA_CHECK(reply || types::is_utf8(reply.error().message));
  protocol::FrameWriter writer;
  reply ? protocol::encode_reply(writer, {version}, *reply, {})
        : protocol::encode_error(writer, {version}, reply.error());
  BytesView sent = writer.seal();
  protocol::FrameReader reader(protocol::kMaxResponseSize);
  require(protocol::decode_response(require(reader.next(sent)).value(), nullptr));
}

}  // namespace

bool has_password(std::string_view statement) {
  return to_lower(statement).contains("password");
}

const std::string_view kSampleTables = R"(
  CREATE TYPE pair (a int, b text);
  CREATE TABLE t (k int, j text, c decimal, d tuple<int, text>, s int STATIC, v int, l list<date>,
                  m map<varint, uuid>, u pair, PRIMARY KEY ((k, j), c, d)) WITH CLUSTERING ORDER BY (c DESC);
  CREATE INDEX ON t (v) USING 'sai';
  CREATE INDEX ON t (KEYS(m));
  CREATE TABLE n (k int PRIMARY KEY, total counter);
  INSERT INTO t (k, j, c, d, s, v, l) VALUES (1, 'a', 1.0, (1, 'x'), 1, 1, ['2020-01-01']);
  INSERT INTO t (k, j, c, d, v, m) VALUES (1, 'a', 1.0, (2, null), 2, {1: now()}) USING TTL 100;
  INSERT INTO t (k, j, c, d, v, u) VALUES (1, 'a', -2.5, (1, ''), 1, {a: 1, b: 'b'});
  INSERT INTO t (k, j, c, d, v) VALUES (1, 'a', 7, (0, 'gone'), 1);
  INSERT INTO t (k, j, c, d, v, m) VALUES (2, 'a', 0, (1, 'x'), 1, {1: now(), 2: now()});
  INSERT INTO t (k, j, s) VALUES (3, 'a', 3);
  DELETE FROM t WHERE k = 1 AND j = 'a' AND c > 5;
  UPDATE n SET total = total + 1 WHERE k = 1;
  UPDATE n SET total = total - 1 WHERE k = 2;
)";

Database::Database() {
  query::Environment environment{
      backend_, clock, random_, system_.traces, [] {
        return query::Topology{.nodes_by_data_centre = {{"datacenter1", 1}}, .owners = [](std::string_view) {
                                 return std::map<ring::Token, std::vector<std::string>>();
                               }};
      }};
  static const schema::Schema system = node::system_keyspaces(environment);
  store_ = require(store::Store::open(disk_, clock, {.creates = true, .is_threaded = false}));
  replica_ =
      require(replica::Replica::open(*store_, clock, random_, {.threaded = false, .base_schema = system}));
  router_.attach(*replica_);
  const auto no_cluster = []() -> cluster::Cluster* { return nullptr; };
  keeper_ = std::make_unique<views::Keeper>(views::Foundation{router_, *replica_, clock, no_cluster},
                                            std::array<cluster::Scheduler*, 1>{&loop_});
  system_.keeper = keeper_.get();
  engine_ = std::make_unique<query::Engine>(std::move(environment));
  run_script("CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy'};");
}

Result<protocol::Reply> Database::run(const protocol::Request& request, bool is_traced) {
  // A password is hashed slowly, and on another thread.
  if (const auto* query = std::get_if<protocol::Query>(&request); query && has_password(query->text))
    return invalid("It has a password");
  std::optional<Result<protocol::Reply>> reply;
  std::visit(
      [&](const auto& statement) {
        if constexpr (requires(query::Engine& engine) { engine.run({}, statement, false, nullptr); }) {
          engine_->run(client, statement, is_traced,
                       [&](Result<protocol::Reply> outcome) { reply = std::move(outcome); });
        } else {
          reply = invalid("That is no statement");
        }
      },
      request);
  loop_.run_until_idle();
  SIBILA_CHECK(reply.has_value());
  check_readable(*reply, client.protocol_version);
  if (!*reply && (reply->error().code == ErrorCode::kServer || reply->error().code == ErrorCode::kIo))
    require(*reply);
  return *std::move(reply);
}

void Database::run_script(std::string_view script) {
  for (const cql::ScriptStatement& statement : cql::split_script(script).statements)
    require(run(protocol::Query{statement.text}));
}

void Database::check_stored() {
  require(store_->sync());
  disk::MemoryFileSystem copy(0, disk_.image());
  const auto store = require(store::Store::open(copy, clock, {.is_threaded = false}));
  const auto reopened = require(replica::Replica::open(*store, clock, random_, {.threaded = false}));
  const schema::SchemaPtr schema = reopened->schema();
  store::Snapshot snapshot = store->snapshot();
  for (const auto& [keyspace_name, keyspace] : schema->keyspaces) {
    for (const auto& [table_name, table] : keyspace->tables) {
      const replica::Excerpt all = require(
          replica::read_excerpt(snapshot, *table, replica::keys_of(table->generation), SIZE_MAX, SIZE_MAX));
      for (const auto& [prefix, partition] : all.patch)
        require(replica::check_partition(*table, prefix, partition));
    }
  }
}

void Database::maintain() {
  require(replica_->compact());
}

}  // namespace sibila::fuzz
