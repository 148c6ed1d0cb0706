#include "model/soundness.h"

#include "cluster/data/narrowing.h"
#include "cluster/data/row_codec.h"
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

  schema::TablePtr table;
  const schema::Column* column;
  const Bytes one = big_endian(1);
};

TEST_F(FromAnotherNode, AWriteIsStoredOnlyIfItFitsItsTable) {
  const auto write = [&](const model::CellWrite& cell) {
    const Bytes key = model::encode_prefix(*table, std::array{BytesView(one)});
    const model::RowWrite row{.clustering = {key}, .cells = {cell}};
    const replica::Patch patch{
        {replica::partition_prefix(table->generation, one),
         replica::to_patch({.table = table, .partition_key = one, .rows = {row}}, 0).value()}};
    return world.operate([&](Completion<> done) {
      world[0].replica->writer().submit(
          [&](replica::Edit& edit) { return world[0].replica->apply(edit, patch); },
          replica::Writer::Durability::kNone, std::move(done));
    });
  };
  EXPECT_FALSE(write({.column = column->id, .value = "abc"}));
  EXPECT_FALSE(write({.column = table->next_column_id, .value = one}));
  EXPECT_FALSE(write({.column = table->find_column("s")->id, .value = one}));
  EXPECT_FALSE(
      write({.column = column->id, .value = one, .stamp = {.expires_at = model::kNeverExpires - 1}}));
  EXPECT_EQ(live_keys(0), 0U);
  EXPECT_TRUE(write({.column = column->id, .value = one}));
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
