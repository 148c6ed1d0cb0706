#include "schema/change.h"

#include <gtest/gtest.h>

namespace sibila::schema {
namespace {

const types::TypePtr& int_type() {
  return types::native(types::TypeKind::kInt);
}

Table table_with_key() {
  Table table{.keyspace = "ks", .name = "t"};
  table.add_column({"k", int_type(), ColumnKind::kPartitionKey});
  return table;
}

Schema schema_with(Keyspace keyspace) {
  Schema schema;
  KeyspacePtr& slot = schema.keyspaces[keyspace.name];
  slot = std::make_shared<const Keyspace>(std::move(keyspace));
  return schema;
}

Table stored_and_loaded(Table table) {
  table.arrange_columns();
  Keyspace keyspace{.name = "ks"};
  keyspace.tables["t"] = std::make_shared<const Table>(std::move(table));
  Schema loaded;
  EXPECT_TRUE(apply_change(loaded, encode_change({}, schema_with(std::move(keyspace)))));
  return *loaded.find_table("ks", "t");
}

TEST(DroppedColumns, HideOnlyCellsUpToTheTimeOfTheDrop) {
  Table table = table_with_key();
  const ColumnId id = table.next_column_id++;
  table.dropped_columns.push_back({"v", int_type(), ColumnKind::kRegular, 100, id});
  table = stored_and_loaded(table);
  EXPECT_TRUE(table.has_dropped(id, 100));
  EXPECT_FALSE(table.has_dropped(id, 101));
  EXPECT_FALSE(table.shows(id, 101));

  table.add_column({"v", int_type()});
  EXPECT_FALSE(table.shows(id, 100));
  EXPECT_TRUE(table.shows(id, 101));
}

TEST(DroppedColumns, OfTheFirstReleaseKeepTheirMeaning) {
  Table table = table_with_key();
  const ColumnId before_drop = table.next_column_id++;
  table.add_column({"v", int_type()});
  table.dropped_columns.push_back({"v", int_type(), ColumnKind::kRegular, 100, std::nullopt});
  table = stored_and_loaded(table);
  EXPECT_TRUE(table.has_dropped(before_drop, 101));
  EXPECT_TRUE(table.shows(table.find_column("v")->id, 99));
}

TEST(Changes, LeadFromAnySetOfTablesToAnyOther) {
  // Each of three tables is absent, or has one of two generations.
  constexpr int kSets = 3 * 3 * 3;
  std::map<std::pair<char, int>, TablePtr> tables;
  const auto schema_of = [&](int set) {
    Keyspace keyspace{.name = "ks"};
    for (char name = 'a'; set != 0; ++name, set /= 3) {
      if (set % 3 == 0) continue;
      Table table = table_with_key();
      table.name = name;
      table.generation = 2 * name + set % 3;
      table.arrange_columns();
      keyspace.tables[table.name] =
          tables.try_emplace({name, set % 3}, std::make_shared<const Table>(table)).first->second;
    }
    return schema_with(std::move(keyspace));
  };
  const auto generations_in = [](const Schema& schema) {
    std::vector<Generation> generations;
    for (const auto& [name, table] : schema.find_keyspace("ks")->tables)
      generations.push_back(table->generation);
    return generations;
  };
  for (int before = 0; before < kSets; ++before) {
    for (int after = 0; after < kSets; ++after) {
      Schema changed = schema_of(before);
      ASSERT_TRUE(apply_change(changed, encode_change(changed, schema_of(after))));
      ASSERT_EQ(generations_in(changed), generations_in(schema_of(after)));
    }
  }
}

TEST(SystemKeyspaces, LeaveAUsersKeyspaceOfTheirNameToTheUser) {
  Keyspace users{.name = "system_distributed"};
  users.tables["t"] = std::make_shared<const Table>(table_with_key());
  Schema schema = schema_with({.name = "system_distributed", .kind = Keyspace::Kind::kSystem});
  ASSERT_TRUE(apply_change(schema, encode_change({}, schema_with(users))));
  EXPECT_EQ(schema.find_keyspace("system_distributed")->kind, Keyspace::Kind::kUser);
  EXPECT_NE(schema.find_table("system_distributed", "t"), nullptr);
}

}  // namespace
}  // namespace sibila::schema
