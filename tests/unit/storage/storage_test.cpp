#include <map>
#include <thread>

#include "base/random.h"
#include "storage/memory.h"
#include "storage/merge_counts.h"
#include "storage/rocks.h"
#include "storage/run_cache.h"
#include "unit/support/support.h"

namespace sibila::storage {
namespace {

using Entries = std::vector<std::pair<Bytes, Bytes>>;

bool keep_greater(BytesView a, BytesView b, Bytes& merged) {
  merged = std::max(a, b);
  return true;
}

Entries entries_in(View& view, BytesView lower, BytesView upper, Reach reach, bool backwards) {
  Entries entries;
  const auto cursor = view.cursor(Family::kLive, reach);
  backwards ? cursor->seek_last(lower, upper) : cursor->seek(lower, upper);
  for (; cursor->valid(); backwards ? cursor->previous() : cursor->next())
    entries.emplace_back(cursor->key(), cursor->value());
  must(cursor->status());
  return entries;
}

RC_GTEST_PROP(Storage, RocksDbAndMemoryAgree, ()) {
  const TemporaryFolder folder;
  const auto disk = must(open_folder(folder.path(), keep_greater));
  const auto memory = open_memory(keep_greater);
  for (int left = pick(1, 40); left > 0; --left) {
    const Bytes prefix(kPrefixSize, static_cast<char>(pick(1, 2)));
    const Bytes key = prefix + pick_bytes(0, 2);
    Batch batch;
    switch (pick(0, 3)) {
      case 0: batch.put(Family::kLive, key, pick_bytes(1, 2)); break;
      case 1: batch.erase(Family::kLive, key); break;
      default: batch.merge(Family::kLive, key, pick_bytes(1, 2));
    }
    const std::array before{disk->snapshot(), memory->snapshot()};
    must(disk->write(batch));
    must(memory->write(batch));
    if (pick(0, 30) == 0) must(disk->flush());
    const Bytes lower = prefix + pick_bytes(0, 1);
    const Bytes upper = lower + "\xFF" + pick_bytes(0, 1);
    const Reach reach = *rc::gen::element(Reach::kPrefix, Reach::kAny);
    const bool backwards = pick(0, 1) == 0;
    RC_ASSERT(entries_in(*disk->latest(), lower, upper, reach, backwards) ==
              entries_in(*memory->latest(), lower, upper, reach, backwards));
    RC_ASSERT(entries_in(*before[0], lower, upper, reach, backwards) ==
              entries_in(*before[1], lower, upper, reach, backwards));
  }
}

/// Many prefixes and many keys in each, short keys and long ones, all in one memtable.
TEST(Storage, RocksDbAndMemoryAgreeAcrossPrefixes) {
  const TemporaryFolder folder;
  const std::array<std::unique_ptr<Storage>, 2> stores{must(open_folder(folder.path(), keep_greater)),
                                                       open_memory(keep_greater)};
  Random random(3);
  const auto key = [&] {
    constexpr std::array<char, 3> kBytes{'\0', '\1', '\xFF'};
    constexpr std::array<std::size_t, 6> kSizes{3, 15, 16, 18, 22, 130};
    Bytes made(kSizes[random.next() % kSizes.size()], '\0');
    for (const std::size_t at : {0, 2, 8, 15, 16, 17, 18, 19, 21})
      if (at < made.size()) made[at] = kBytes[random.next() % kBytes.size()];
    return made;
  };
  for (int round = 0; round < 300; ++round) {
    Batch batch;
    for (int i = 0; i < 20; ++i) {
      random.next() % 8 == 0 ? batch.erase(Family::kLive, key())
                             : batch.merge(Family::kLive, key(), big_endian(random.next()));
    }
    const std::array old{stores[0]->snapshot(), stores[1]->snapshot()};
    for (const auto& store : stores) must(store->write(batch));
    const std::array bounds{key(), key()};
    const auto [lower, upper] = std::ranges::minmax(bounds);
    const bool backwards = round % 2 == 0;
    ASSERT_TRUE(entries_in(*old[0], lower, upper, Reach::kAny, backwards) ==
                entries_in(*old[1], lower, upper, Reach::kAny, backwards));
    for (const Bytes& wanted : bounds) {
      std::array<Bytes, 2> values;
      ASSERT_EQ(must(stores[0]->latest()->get(Family::kLive, wanted, values[0])),
                must(stores[1]->latest()->get(Family::kLive, wanted, values[1])));
      ASSERT_EQ(values[0], values[1]);
    }
  }
}

/// Neighbourhoods that are empty, thin and crowded.
TEST(Storage, AFullMemtableKeepsItsPrefixesInOrderAndCountsItsMemory) {
  const TemporaryFolder folder;
  const auto store = must(open_folder(folder.path(), keep_greater));
  Random random(5);
  std::map<Bytes, Bytes> expected;
  std::size_t bytes = 0;
  for (int i = 0; i < 30'000; ++i) {
    const std::uint64_t token = (random.next() >> (i % 3 * 6)) & ~0xFF'FFFF'FFFFULL;
    const Bytes key = big_endian(random.next() % 2) + big_endian(token) + big_endian(i);
    const Bytes& value = expected[key] = Bytes(i % 1000 == 0 ? 100'000 : 300, static_cast<char>(i));
    bytes += value.size();
    Batch batch;
    batch.put(Family::kLive, key, value);
    must(store->write(batch));
  }
  const auto view = store->latest();
  EXPECT_TRUE(entries_in(*view, "", "\xFF", Reach::kAny, false) == Entries(expected.begin(), expected.end()));
  Bytes found;
  for (const auto& [key, value] : expected)
    ASSERT_TRUE(must(view->get(Family::kLive, key, found)) && found == value);
  EXPECT_GT(store->usage().cached_bytes, bytes);
  must(store->flush());
  // The flushing thread frees the memtable after it has reported.
  EXPECT_TRUE(eventually([&] { return store->usage().cached_bytes < bytes / 2; }, 3000,
                         std::chrono::milliseconds(10)));
  EXPECT_LT(store->usage().cached_bytes, bytes / 2);
}

TEST(Storage, ReadersSeeEveryEarlierKeyWhileOthersAreInserted) {
  const TemporaryFolder folder;
  const auto store = must(open_folder(folder.path(), keep_greater));
  constexpr std::uint64_t kKeys = 30'000;
  std::atomic<std::uint64_t> written = 0;
  const std::jthread writer([&] {
    Random random(4);
    for (; written < kKeys; ++written) {
      Batch batch;
      batch.put(Family::kLive, Bytes(8, 'p') + big_endian(random.next() % 500) + big_endian(random.next()),
                "v");
      must(store->write(batch));
    }
  });
  for (std::uint64_t least = 0; least < kKeys;) {
    least = written;
    const Entries seen = entries_in(*store->latest(), "a", "z", Reach::kAny, false);
    ASSERT_GE(seen.size(), least);
    ASSERT_TRUE(std::ranges::adjacent_find(seen, std::greater_equal()) == seen.end());
  }
}

/// Long runs of erased keys, which cursors learn to jump while keys are written into them.
TEST(Storage, RocksDbAndMemoryAgreeAcrossErasedRuns) {
  const TemporaryFolder folder;
  const std::array<std::unique_ptr<Storage>, 2> stores{must(open_folder(folder.path(), keep_greater)),
                                                       open_memory(keep_greater)};
  Random random(1);
  const auto key = [](std::uint64_t number) { return Bytes(kPrefixSize, 'p') + big_endian(number); };
  std::array<std::unique_ptr<View>, 2> old;
  for (int round = 0; round < 1500; ++round) {
    Batch batch;
    const bool erases = random.next() % 3 == 0;
    const std::uint64_t first = random.next() % 400;
    for (std::uint64_t at = first, end = first + 1 + random.next() % (erases ? 80 : 3); at < end; ++at)
      erases ? batch.erase(Family::kLive, key(at)) : batch.merge(Family::kLive, key(at), "v");
    for (const std::size_t i : {0, 1}) {
      if (round % 7 == 0) old[i] = stores[i]->snapshot();
      must(stores[i]->write(batch));
    }
    if (round % 100 == 99) must(stores[0]->flush());
    const std::uint64_t from = random.next() % 400;
    const Bytes lower = key(from);
    const Bytes upper = key(from + 1 + random.next() % 400);
    const Reach reach = random.next() % 2 == 0 ? Reach::kPrefix : Reach::kAny;
    for (const bool backwards : {false, true}) {
      ASSERT_EQ(entries_in(*stores[0]->latest(), lower, upper, reach, backwards),
                entries_in(*stores[1]->latest(), lower, upper, reach, backwards));
      ASSERT_EQ(entries_in(*old[0], lower, upper, reach, backwards),
                entries_in(*old[1], lower, upper, reach, backwards));
    }
  }
}

/// Many reads between the writes, so that runs are loaded, lengthened and made void under old snapshots.
TEST(Storage, RocksDbAndMemoryAgreeThroughTheCacheOfRuns) {
  const TemporaryFolder folder;
  const std::array<std::unique_ptr<Storage>, 2> stores{must(open_folder(folder.path(), keep_greater)),
                                                       open_memory(keep_greater)};
  Random random(2);
  const auto key = [&](std::uint64_t prefix) {
    const Bytes number = big_endian(static_cast<std::uint16_t>(random.next() % (4U << 3 * prefix) * 31));
    return Bytes(kPrefixSize, static_cast<char>('a' + prefix)) + number.substr(0, random.next() % 8);
  };
  std::array<std::unique_ptr<View>, 2> old;
  for (int round = 0; round < 120; ++round) {
    const std::uint64_t prefix = random.next() % 4;
    Batch batch;
    for (std::uint64_t left = 1 + random.next() % (2U << 2 * prefix); left > 0; --left) {
      const Bytes value(random.next() % 500 == 0 ? 200'000 : 1 + random.next() % 9, static_cast<char>(round));
      random.next() % 5 == 0 ? batch.erase(Family::kLive, key(prefix))
                             : batch.merge(Family::kLive, key(prefix), value);
    }
    for (const std::size_t i : {0, 1}) {
      if (round % 3 == 0) old[i] = stores[i]->snapshot();
      must(stores[i]->write(batch));
    }
    const std::array fresh{stores[0]->snapshot(), stores[1]->snapshot()};
    for (int read = 0; read < 150; ++read) {
      const auto& views = random.next() % 4 == 0 ? old : fresh;
      const std::array bounds{key(prefix), key(prefix)};
      const auto [lower, upper] = std::ranges::minmax(bounds);
      const bool backwards = random.next() % 2 == 0;
      ASSERT_TRUE(entries_in(*views[0], lower, upper, Reach::kPrefix, backwards) ==
                  entries_in(*views[1], lower, upper, Reach::kPrefix, backwards));
      std::array<Bytes, 2> values;
      ASSERT_EQ(must(views[0]->get(Family::kLive, bounds[0], values[0])),
                must(views[1]->get(Family::kLive, bounds[0], values[1])));
      ASSERT_TRUE(values[0] == values[1]);
    }
  }
}

TEST(RunCache, LoadsWhatIsReadOftenAndKeepsToItsCapacity) {
  const auto store = open_memory(keep_greater);
  std::size_t size = 0;
  RunCache cache(3 << 20, [&](std::size_t now) { size = now; });
  const auto prefix = [](int number) { return Bytes(kPrefixSize - sizeof number, 'p') + big_endian(number); };
  const auto write = [&](int number) {
    Batch batch;
    batch.put(Family::kLive, prefix(number), Bytes(100'000, 'v'));
    cache.begin_write(batch);
    must(store->write(batch));
    cache.end_write();
  };
  for (int number = 0; number < 100; ++number) {
    write(number);
    for (int misses = 0; misses < 4; ++misses) {
      ASSERT_EQ(cache.find(prefix(number), cache.epoch()), nullptr);
      cache.note_miss(prefix(number), nullptr, *store->snapshot(), cache.epoch());
    }
    ASSERT_NE(cache.find(prefix(0), cache.epoch()), nullptr) << "It is in use";
    ASSERT_LE(size, 3U << 20);
  }
  EXPECT_GE(size, 2U << 20);
  EXPECT_EQ(cache.find(prefix(1), cache.epoch()), nullptr);
  for (int number = 0; number < 100; ++number) write(number);
  cache.prune();
  EXPECT_EQ(size, 0U);
}

TEST(Storage, NoReaderWalksALongStretchOfErasuresFirst) {
  const TemporaryFolder folder;
  const auto store = must(open_folder(folder.path(), keep_greater));
  const auto key = [](int number) { return Bytes(kPrefixSize, 'p') + big_endian(number); };
  for (int first = 0; first < 10'000; first += 1000) {
    Batch batch;
    for (int at = first; at < first + 1000; ++at) batch.erase(Family::kLive, key(at));
    must(store->write(batch));
  }
  // A cursor that may not block gives up at so many markers, and reports nothing.
  const auto view = store->latest();
  view->may_block = false;
  const auto seeks_without_blocking = [&] {
    const auto cursor = view->cursor(Family::kLive, Reach::kPrefix);
    cursor->seek(key(0), key(20'000));
    return cursor->status().has_value();
  };
  ASSERT_TRUE(eventually(seeks_without_blocking, 5000, std::chrono::milliseconds(2)));
}

TEST(Storage, MemoryLosesWhatWasNotSynced) {
  const auto memory = open_memory(keep_greater);
  for (const char* key : {"kept", "lost"}) {
    must(memory->sync());
    Batch batch;
    batch.put(Family::kLive, key, "v");
    must(memory->write(batch));
  }
  memory->lose_unsynced();
  EXPECT_EQ(entries_in(*memory->latest(), "a", "z", Reach::kAny, false), (Entries{{"kept", "v"}}));
}

TEST(MergeCounts, FindKeysThatRepeatAndNoOthers) {
  MergeCounts counts;
  int hot = 0;
  int others = 0;
  for (int i = 0; i < 600'000; ++i) {
    hot += i % 100 == 0 && counts.is_due("hot") ? 1 : 0;
    others += counts.is_due(big_endian(i)) ? 1 : 0;
  }
  EXPECT_GT(hot, 6000 / 32);
  EXPECT_LT(others, 10);
}

}  // namespace
}  // namespace sibila::storage
