#include "model/soundness.h"

#include "cluster/data/narrowing.h"
#include "cluster/data/row_codec.h"
#include "replica/encoding.h"
#include "replica/keys.h"
#include "replica/soundness.h"
#include "schema/change.h"
#include "unit/cluster/scenario.h"

namespace sibila::simulation {
namespace {

class FromAnotherNode : public Scenario {
 protected:
  FromAnotherNode() {
    form(3);
    table = world[0].replica->schema()->find_table("ks", "t");
    column = table->find_column("a");
  }

  Bytes encode(const model::CellWrite& cell) const {
    const Bytes key = model::encode_prefix(*table, std::array{BytesView(one)});
    const model::RowWrite row{.clustering = {key}, .cells = {cell}};
    store::Batch batch;
    batch.begin_partition(table->generation, one);
    replica::add_mutation(batch, {.table = table, .partition_key = one, .rows = {row}});
    batch.end_partition();
    return batch.bytes;
  }

  /// Both as it is and decoded, which must come to the same.
  bool is_stored(const Bytes& patch) {
    replica::Replica& replica = *world[0].replica;
    const auto run_job = [&](replica::Writer::Job job) {
      std::optional<bool> has_succeeded;
      replica.writer().submit(std::move(job), replica::Writer::Durability::kNone,
                              [&](const Result<>& outcome) { has_succeeded = outcome.has_value(); });
      return has_succeeded.value();
    };
    const bool as_it_is = run_job([&](replica::Edit& edit) { return replica.apply_encoded(edit, patch); });
    const Result<replica::Patch> decoded = replica::decode_patch(patch);
    bool is_merged = false;
    if (decoded) replica.merge(*decoded, [&](const Result<>& outcome) { is_merged = outcome.has_value(); });
    EXPECT_EQ(is_merged, as_it_is);
    return as_it_is;
  }

  schema::TablePtr table;
  const schema::Column* column;
  const Bytes one = big_endian(1);
};

TEST_F(FromAnotherNode, AWriteIsStoredOnlyIfItFitsItsTable) {
  const auto write = [&](const model::CellWrite& cell) { return is_stored(encode(cell)); };
  EXPECT_FALSE(write({.column = column->id, .value = "abc"}));
  EXPECT_FALSE(write({.column = table->next_column_id, .value = one}));
  EXPECT_FALSE(write({.column = table->find_column("s")->id, .value = one}));
  EXPECT_FALSE(
      write({.column = column->id, .value = one, .stamp = {.expires_at = model::kNeverExpires - 1}}));
  EXPECT_EQ(live_keys(0), 0U);
  EXPECT_TRUE(write({.column = column->id, .value = one}));
  EXPECT_EQ(live_keys(0), 1U);
}

TEST_F(FromAnotherNode, AMalformedWriteLeavesNothingOfItsBundle) {
  const Bytes good = encode({.column = column->id, .value = one});
  for (std::size_t size = 1; size < good.size(); ++size)
    EXPECT_FALSE(is_stored(good + good.substr(0, size))) << size;
  store::Batch of_a_section;
  of_a_section.put(table->generation, one, one);
  EXPECT_FALSE(is_stored(good + of_a_section.bytes));
  store::Batch of_no_row;
  of_no_row.begin_partition(table->generation, one);
  of_no_row.add_record("\x7F", {.marker = model::Stamp()});
  of_no_row.end_partition();
  EXPECT_FALSE(is_stored(good + of_no_row.bytes));
  EXPECT_EQ(live_keys(0), 0U);
  EXPECT_TRUE(is_stored(good + good));
  EXPECT_EQ(live_keys(0), 1U);
}

TEST_F(FromAnotherNode, ARowAndAFilterHoldValuesOfTheirColumns) {
  const auto decodes = [&](BytesView value) {
    const std::array<BytesView, 2> keys{one, one};
    const std::array cells{model::CellView{.column = column->id, .value = value}};
    Bytes row;
    cluster::append_row(
        row, {.token = ring::token_of(one), .partition_key = one, .key_values = keys, .cells = cells});
    cluster::DecodedRows decoded;
    return decoded.decode(row, *table) && decoded.check(*table);
  };
  EXPECT_TRUE(decodes(one));
  EXPECT_FALSE(decodes("abc"));

  using Kind = model::Predicate::Kind;
  EXPECT_TRUE(model::is_sound({column, Kind::kLt, {one}}));
  EXPECT_FALSE(model::is_sound({column, Kind::kLt, {}}));
  EXPECT_FALSE(model::is_sound({column, Kind::kIn, {one, "abc"}}));
  EXPECT_FALSE(model::is_sound({column, Kind::kContains, {one}}));
}

TEST_F(FromAnotherNode, AReadNarrowsOnlyCollectionsThatItDoesNotFilter) {
  run("ALTER TABLE t ADD m map<int, int>");
  model::Read read{.table = world[0].replica->schema()->find_table("ks", "t")};
  const schema::Column* map = read.table->find_column("m");
  const auto is_taken = [&](schema::ColumnId id, const std::vector<Bytes>& slice_ends) {
    cluster::wire::Read request;
    cluster::wire::Narrowing& narrowing = *request.add_narrowed();
    narrowing.set_column(id);
    for (const Bytes& end : slice_ends) narrowing.add_slice_ends(end);
    return cluster::parse<cluster::wire::Read>(request.SerializeAsString()).has_value() &&
           cluster::Narrowing::from(request, read).has_value();
  };
  EXPECT_TRUE(is_taken(map->id, {"a", "b"}));
  EXPECT_FALSE(is_taken(map->id, {"b", "a"}));
  EXPECT_FALSE(is_taken(map->id, {"a"}));
  EXPECT_FALSE(is_taken(column->id, {}));
  read.filter.push_back({map, model::Predicate::Kind::kContains, {one}});
  EXPECT_FALSE(is_taken(map->id, {"a", "b"}));
}

TEST_F(FromAnotherNode, AStateMakesARingAndASchemaHasWholeTypes) {
  cluster::wire::Entry entry;
  *entry.mutable_state() = world.newest_view()->state;
  EXPECT_TRUE(cluster::parse<cluster::wire::Entry>(entry.SerializeAsString()));
  entry.mutable_state()->mutable_members(0)->clear_tokens();
  EXPECT_FALSE(cluster::parse<cluster::wire::Entry>(entry.SerializeAsString()));

  const auto is_taken = [&](const types::Type& type) {
    schema::Table changed = *table;
    changed.columns.back().type = std::make_shared<const types::Type>(type);
    const schema::Keyspace keyspace{.name = "ks",
                                    .tables = {{"t", std::make_shared<const schema::Table>(changed)}}};
    const schema::Schema after{.keyspaces = {{"ks", std::make_shared<const schema::Keyspace>(keyspace)}}};
    schema::Schema before;
    return schema::apply_change(before, schema::encode_change({}, after)).has_value();
  };
  EXPECT_TRUE(is_taken({.kind = types::TypeKind::kList, .parts = {column->type}}));
  EXPECT_FALSE(is_taken({.kind = types::TypeKind::kList}));
}

}  // namespace
}  // namespace sibila::simulation
