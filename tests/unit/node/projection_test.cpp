// Runs statements on a backend that gives nothing outside a read's projection. They must answer as they do
// with every cell, and ask for no more than they need.

#include <future>

#include "node/node.h"
#include "types/key_codec.h"
#include "unit/support/support.h"

namespace sibila::node {
namespace {

/// Reads every cell from another backend, and then leaves out all that a projection lets it.
class StrictBackend final : public model::Backend {
 public:
  explicit StrictBackend(model::Backend& inner) : inner_(inner) {}

  schema::SchemaPtr schema() const override { return inner_.schema(); }
  void change_schema(model::SchemaEdit edit, Completion<> done) override {
    inner_.change_schema(std::move(edit), std::move(done));
  }
  void write(model::Mutations mutations, model::WriteOptions options, Completion<> done) override {
    inner_.write(mutations, options, std::move(done));
  }

  void read(const model::Read& read, model::RowSink& sink, Completion<> done) override {
    const auto whole = std::make_shared<model::Read>(read);
    whole->projection = nullptr;
    const auto all = std::make_shared<model::CopyingSink>(SIZE_MAX);
    inner_.read(*whole, *all,
                [this, whole, all, &read, &sink, answer = std::move(done)](Result<> outcome) mutable {
                  for (const model::RowCopy& row : all->rows) sink.accept(narrowed(read, row.view()).view());
                  answer(std::move(outcome));
                });
  }

  /// Decides, and writes nothing.
  void update(model::Update& update, Completion<> done) override {
    const std::vector<model::Read> asked = update.reads;
    for (model::Read& read : update.reads) read.projection = nullptr;
    model::Decide decide = std::move(update.decide);
    update.decide = [this, asked, inner = std::move(decide)](
                        std::span<const std::vector<model::RowCopy>> rows,
                        Timestamp time) mutable -> Result<model::Mutations> {
      std::vector<std::vector<model::RowCopy>> cut(rows.size());
      for (std::size_t i = 0; i < rows.size(); ++i) {
        for (const model::RowCopy& row : rows[i]) cut[i].push_back(narrowed(asked[i], row.view()));
      }
      TRY(inner(cut, time));
      return {};
    };
    inner_.update(update, std::move(done));
  }

  bool ignores_projections = false;
  std::size_t cells_given = 0;

 private:
  bool is_wanted(const model::Read& read, const model::CellView& cell) const {
    if (ignores_projections || read.projection == nullptr) return true;
    const model::Projection::Column* wanted = read.projection->find(cell.column);
    if (wanted == nullptr || wanted->elements.empty()) return wanted != nullptr;
    Bytes key;
    types::append_key(key, *model::element_type(*read.table->find_column(cell.column)->type), cell.element,
                      false);
    const auto holders = std::ranges::count_if(
        wanted->elements, [&](const model::Slice& slice) { return slice.contains(key); });
    EXPECT_LE(holders, 1) << "The slices overlap";
    return holders > 0;
  }

  model::RowCopy narrowed(const model::Read& read, model::RowView row) {
    const auto wanted_of = [&](std::span<const model::CellView> all) {
      std::vector<model::CellView> kept;
      std::ranges::copy_if(all, std::back_inserter(kept),
                           [&](const auto& cell) { return is_wanted(read, cell); });
      cells_given += kept.size();
      return kept;
    };
    const std::vector<model::CellView> statics = wanted_of(row.statics);
    const std::vector<model::CellView> cells = wanted_of(row.cells);
    row.statics = statics;
    row.cells = cells;
    return model::RowCopy(row);
  }

  model::Backend& inner_;
};

class Projections : public testing::Test {
 protected:
  /// The cells of the one row.
  static constexpr std::size_t kAllCells = 19;

  Projections() {
    must(run("CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy'}"));
    must(run(
        "CREATE TABLE t (k int, c int, name text, x int, m map<int, int>, tags set<decimal>, l list<int>, "
        "f frozen<map<int, int>>, s int STATIC, sm map<int, int> STATIC, PRIMARY KEY (k, c))"));
    must(
        run("INSERT INTO t (k, c, name, x, m, tags, l, f, s, sm) VALUES (1, 1, 'a', 5, "
            "{-1: 0, 1: 1, 2: 2, 3: 3, 5: 5, 8: 8, 9: 9, 10: 10}, {1.0, 2.50, 3}, [7, 8], {1: 1, 2: 2}, 4, "
            "{1: 1, 2: 2}) USING TTL 1000"));
  }

  /// The bytes of the result's rows.
  Result<Bytes> run(const std::string& cql, std::vector<protocol::BoundValue> values = {}) {
    protocol::Query query{cql};
    query.options.values = std::move(values);
    std::promise<Result<protocol::Reply>> promise;
    std::future<Result<protocol::Reply>> future = promise.get_future();
    engine_.run(client_, query, false, [kept = std::move(promise)](Result<protocol::Reply> reply) mutable {
      kept.set_value(std::move(reply));
    });
    const protocol::Reply reply = TRY(future.get());
    const auto* rows = std::get_if<protocol::Rows>(&reply.result);
    return rows != nullptr ? rows->data : Bytes();
  }

  /// Checks that the answer, or the refusal, is as with every cell.
  std::size_t cells_read_by(const std::string& cql, const std::vector<protocol::BoundValue>& values = {}) {
    const auto answer = [&](bool ignores_projections) {
      backend_.ignores_projections = ignores_projections;
      backend_.cells_given = 0;
      const Result<Bytes> rows = run(cql, values);
      return rows ? *rows : rows.error().message;
    };
    const Bytes expected = answer(true);
    EXPECT_GE(backend_.cells_given, kAllCells) << cql << ": " << expected;
    EXPECT_EQ(answer(false), expected) << cql;
    return backend_.cells_given;
  }

 private:
  ManualClock clock_{system_clock().now()};
  std::unique_ptr<Node> node_ = must(Node::open({}, clock_));
  StrictBackend backend_{node_->backend()};
  RecentTraces traces_;
  query::Engine engine_{{backend_, clock_, system_random(), traces_,
                         [] { return query::Topology{.nodes_by_data_centre = {{"datacenter1", 1}}}; }}};
  query::Client client_{.keyspace = "ks", .identity = {query::Identity::Kind::kOwner}};
};

TEST_F(Projections, ASelectReadsTheColumnsOfItsSelectorsAndItsFilter) {
  EXPECT_EQ(cells_read_by("SELECT * FROM t"), kAllCells);
  EXPECT_EQ(cells_read_by("SELECT count(*) FROM t"), 0U);
  EXPECT_EQ(cells_read_by("SELECT name FROM t WHERE k = 1 ORDER BY c DESC"), 1U);
  EXPECT_EQ(cells_read_by("SELECT x, c, name FROM t"), 2U);
  EXPECT_EQ(cells_read_by("SELECT JSON s, f[1] FROM t"), 2U);
  EXPECT_EQ(cells_read_by("SELECT writetime(name), ttl(x), maxwritetime(l) FROM t"), 4U);
  EXPECT_EQ(cells_read_by("SELECT avg(x + 1), count(tags) FROM t GROUP BY k, c"), 4U);
  EXPECT_EQ(cells_read_by("SELECT name FROM t WHERE x > 1 AND s = 4 ALLOW FILTERING"), 3U);
}

TEST_F(Projections, ASelectReadsOnlyTheElementsThatItNames) {
  EXPECT_EQ(cells_read_by("SELECT m[5] FROM t"), 1U);
  EXPECT_EQ(cells_read_by("SELECT m[4], writetime(m[6]) FROM t"), 0U);
  EXPECT_EQ(cells_read_by("SELECT m[9..1] FROM t"), 0U);
  EXPECT_EQ(cells_read_by("SELECT m[2..8], m[1..3], ttl(m[5]), m[10] FROM t"), 6U);
  EXPECT_EQ(cells_read_by("SELECT m[..1], writetime(m[9..]) FROM t"), 4U);
  EXPECT_EQ(cells_read_by("SELECT tags[2.5], sm[2], max(m[1 + 1]) FROM t"), 3U);
}

TEST_F(Projections, AnyOtherUseOfACollectionReadsAllOfIt) {
  EXPECT_EQ(cells_read_by("SELECT m[5], collection_count(m) FROM t"), 8U);
  EXPECT_EQ(cells_read_by("SELECT m[5] FROM t WHERE m CONTAINS 9 ALLOW FILTERING"), 8U);
}

TEST_F(Projections, BoundValuesChooseElements) {
  using State = protocol::BoundValue::State;
  const Bytes five = big_endian(5);
  const protocol::BoundValue unset{.state = State::kUnset};
  EXPECT_EQ(cells_read_by("SELECT m[?], m[1], name FROM t", {{five}}), 3U);
  EXPECT_EQ(cells_read_by("SELECT m[?..?] FROM t", {{five}, unset}), 4U);
  for (const protocol::BoundValue& bad : {unset, {.state = State::kNull}, {"abc"}})
    EXPECT_EQ(cells_read_by("SELECT writetime(m[?]) FROM t", {bad}), 8U);
}

/// In a table with statics, the row is read twice: once by its key, and once as the first.
TEST_F(Projections, AWriteReadsWhatItTestsChangesOrShows) {
  EXPECT_EQ(cells_read_by("UPDATE t SET m[1] = 0 WHERE k = 1 AND c = 1 IF name = 'b'"), 2U);
  EXPECT_EQ(cells_read_by("UPDATE t SET x = 0 WHERE k = 1 AND c = 1 IF m[1] = 2"), 2 * 8U);
  EXPECT_EQ(cells_read_by("UPDATE t SET l[1] = 0 WHERE k = 1 AND c = 1"), 2 * 2U);
  EXPECT_EQ(cells_read_by("DELETE FROM t WHERE k = 1 AND c = 1 IF EXISTS"), 0U);
  EXPECT_EQ(cells_read_by("UPDATE t SET x = 0, s = 0 WHERE k = 1 AND c = 2 IF EXISTS"), 3U);
  EXPECT_EQ(cells_read_by("INSERT INTO t (k, c) VALUES (1, 1) IF NOT EXISTS"), 2 * kAllCells);
}

}  // namespace
}  // namespace sibila::node
