// Chunks are held to the excerpts that backups read, which are made another way.
#include "replica/range_import.h"
#include "unit/cluster/scenario.h"
#include "unit/support/support.h"

namespace sibila::simulation {
namespace {

class Chunks : public Scenario, public testing::WithParamInterface<bool> {
 protected:
  static constexpr std::size_t kLastWriteTime = 60;

  Chunks() {
    for (const std::size_t at : {0, 1}) {
      world.add_lone_machine().limits.pages = {.entries = 8, .children = 4};
      world[at].crash();
      world[at].start();
      run("CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}", kOne,
          at);
      run(fmt::format("CREATE TABLE t (k int, c decimal, a int, s int STATIC, {} PRIMARY KEY (k, c))",
                      has_collection() ? "m map<int, int>," : ""),
          kOne, at);
    }
  }

  static bool has_collection() { return GetParam(); }
  schema::TablePtr table() { return world[0].replica->schema()->find_table("ks", "t"); }
  replica::Horizons horizons() { return {.expired = world[0].now_seconds()}; }

  void write_at_random() {
    std::vector<const char*> writes{
        "UPDATE t USING TIMESTAMP {0} AND TTL 1 SET a = 2 WHERE k = {1} AND c = {2}.0",
        "UPDATE t USING TIMESTAMP {0} SET s = {3} WHERE k = {1}",
        "DELETE a FROM t USING TIMESTAMP {0} WHERE k = {1} AND c = {2}.0",
        "DELETE FROM t USING TIMESTAMP {0} WHERE k = {1} AND c > {2} AND c < {3}"};
    if (has_collection()) {
      writes.insert(writes.end(), 8,
                    "UPDATE t USING TIMESTAMP {0} SET m[{3}] = 1 WHERE k = {1} AND c = {4}.0");
      writes.push_back("UPDATE t USING TIMESTAMP {0} SET m = {{{3}: 0}} WHERE k = {1} AND c = {4}.0");
    }
    writes.insert(writes.end(), 20, "INSERT INTO t (k, c, a) VALUES ({1}, {2}.0, 1) USING TIMESTAMP {0}");
    for (std::size_t i = 0; i < 400; ++i) {
      // Mostly in the order of time, so that some pages have only early writes.
      const std::size_t time = world.chance(0.05) ? world.pick(kLastWriteTime) : i * kLastWriteTime / 400;
      const std::size_t row = i / 4 + world.pick(3);
      const char* write = world.chance(0.6) ? writes.back() : writes[world.pick(writes.size())];
      run(fmt::format(fmt::runtime(write), time, world.pick(3), row, row + world.pick(9), row / 50), kOne);
      if (i % 90 == 89) must(world[0].store->flush());
    }
    world.run_for(2s);
  }

  std::vector<replica::Chunk> read_chunks(replica::ChunkScope scope) {
    scope.keys = replica::keys_between(table()->generation, {});
    scope.horizons = horizons();
    std::vector<replica::Chunk> chunks;
    for (; scope.keys.lower < scope.keys.upper; scope.keys.lower = chunks.back().reached) {
      store::Snapshot snapshot = world[0].store->snapshot();
      chunks.push_back(must(replica::read_chunk(snapshot, table(), scope)));
      if (chunks.back().reached <= scope.keys.lower) throw std::runtime_error("A chunk covers no key");
    }
    return chunks;
  }

  replica::Patch normalised(replica::Patch patch) {
    must(replica::normalise(patch, *table(), horizons()));
    return patch;
  }

  replica::Patch written_since(Timestamp since) {
    replica::Patch recent;
    store::Record record;
    for (const auto& [prefix, partition] : normalised(world[0].stored("t"))) {
      for (const auto& [end, fragment] : partition.deletions.fragments()) {
        if (fragment.deletion.timestamp >= since)
          recent[prefix].deletions.add(fragment.start, end, fragment.deletion);
      }
      for (const auto& [suffix, encoded] : partition.records) {
        must(store::decode_record(encoded, record));
        record.drop_through(since - 1);
        store::encode_record(record, recent[prefix].records[suffix]);
      }
    }
    return normalised(recent);
  }
};

TEST_P(Chunks, OfAnySizeHaveTogetherAllThatWasWrittenSince) {
  write_at_random();
  for (const Timestamp since : {0, 17, 45, 59, 60}) {
    for (const std::size_t entries : {1, 7, 10'000}) {
      Bytes all;
      for (const replica::Chunk& chunk :
           read_chunks({.since = since, .most_entries = entries, .most_bytes = SIZE_MAX}))
        all += chunk.entries;
      EXPECT_EQ(normalised(must(replica::decode_patch(all))), written_since(since))
          << since << ", " << entries;
    }
  }
}

TEST_P(Chunks, AreTheSameBytesHoweverMuchHasBeenCompacted) {
  write_at_random();
  const auto entries_since = [&](Timestamp since) {
    return read_chunks({.since = since, .most_entries = 10'000, .most_bytes = SIZE_MAX}).at(0).entries;
  };
  const std::array before{entries_since(0), entries_since(40)};
  world[0].maintain();
  EXPECT_EQ(before, (std::array{entries_since(0), entries_since(40)}));
}

TEST_P(Chunks, PassOverThePagesOfEarlierWrites) {
  for (int k = 0; k < 10; ++k) fill_wide(k, 200, "USING TIMESTAMP 1");
  for (int c = 0; c < 200; ++c)
    run(fmt::format("DELETE FROM t USING TIMESTAMP 1 WHERE k = 10 AND c = {}", c), kOne);
  run("DELETE FROM t USING TIMESTAMP 2 WHERE k = 10 AND c = 300", kOne);
  run("UPDATE t USING TIMESTAMP 2 SET a = 2 WHERE k = 5 AND c = 100", kOne);
  world[0].maintain();
  // A chunk ends once it has an entry, or has walked 64.
  EXPECT_LE(read_chunks({.since = 2, .most_entries = 1, .most_bytes = SIZE_MAX}).size(), 3U);
}

TEST_P(Chunks, OfAnySizeAreImportedAsTheSameRows) {
  write_at_random();
  std::size_t pages = 0;
  for (const std::size_t bytes : {1, 300, 100'000, 1}) {
    const auto import = world[1].replica->begin_import(table()->generation, {});
    for (const replica::Chunk& chunk :
         read_chunks({.most_entries = 10'000, .most_bytes = bytes, .takes_pages = true})) {
      must(import->add(*table(), chunk));
      pages += chunk.pages.size();
    }
    EXPECT_EQ(world[1].stored("t"), replica::Patch());
    must(import->finish());
    EXPECT_EQ(normalised(world[1].stored("t")), normalised(world[0].stored("t"))) << bytes;
    must(world[1].store->drop_ranges(table()->generation, std::array{model::TokenRange()}));
    if (bytes > 300) world[0].maintain();
  }
  EXPECT_EQ(pages > 0, !has_collection());
}

TEST_P(Chunks, AreRefusedOutOfOrderOrOutsideTheirRangeOrOfAnotherShape) {
  fill_wide(1, 40);
  world[0].maintain();
  const std::vector<replica::Chunk> chunks =
      read_chunks({.most_entries = 5, .most_bytes = 1, .takes_pages = true});
  const auto begin = [&](model::TokenRange tokens) {
    return world[1].replica->begin_import(table()->generation, tokens);
  };
  const auto backwards = begin({});
  EXPECT_TRUE(backwards->add(*table(), chunks.at(1)));
  EXPECT_FALSE(backwards->add(*table(), chunks.at(0)));
  EXPECT_FALSE(begin({0, 0})->add(*table(), chunks.at(0)));
  run("CREATE TABLE other (k int, c decimal, a bigint, s int STATIC, PRIMARY KEY (k, c))", kOne);
  EXPECT_FALSE(begin({})->add(*world[0].replica->schema()->find_table("ks", "other"), chunks.at(0)));
}

INSTANTIATE_TEST_SUITE_P(WithAndWithoutACollection, Chunks, testing::Bool());

}  // namespace
}  // namespace sibila::simulation
