#include <thread>

#include <gtest/gtest.h>

#include "base/budget.h"
#include "base/pooled.h"
#include "base/published.h"
#include "base/read_mostly_mutex.h"
#include "base/scratch.h"

namespace sibila {
namespace {

struct Buffer {
  void clear() { clear_keeping(bytes, 1000); }

  Bytes bytes;
};

TEST(Pool, KeepsSmallBuffersAndDropsLargeOnes) {
  Pool<Buffer>::take()->bytes.assign(500, 'x');
  EXPECT_EQ(Pool<Buffer>::take()->bytes, "");
  EXPECT_GE(Pool<Buffer>::take()->bytes.capacity(), 500U);
  Pool<Buffer>::take()->bytes.assign(5000, 'x');
  EXPECT_LT(Pool<Buffer>::take()->bytes.capacity(), 500U);
}

TEST(Pool, AClosureLetsGoOfWhatItHoldsOnAnyThread) {
  const auto held = std::make_shared<int>(7);
  auto closure = pooled([held](int more) { return *held + more; });
  EXPECT_EQ(held.use_count(), 2);
  std::thread([moved = std::move(closure)] { EXPECT_EQ(moved(1), 8); }).join();
  EXPECT_EQ(held.use_count(), 1);
}

TEST(Published, NoThreadKeepsAValueThatWasReplaced) {
  Published<int> published;
  const auto first = std::make_shared<const int>(1);
  published.store(first);
  for (std::size_t i = 0; i < 2 * kThreadSlots; ++i)
    std::thread([&] { EXPECT_EQ(*published.load(), 1); }).join();
  published.store(std::make_shared<const int>(2));
  EXPECT_EQ(first.use_count(), 1);
  std::thread([&] { EXPECT_EQ(*published.load(), 2); }).join();
}

TEST(ReadMostlyMutex, AWriterKeepsOutTheReadersOfEveryThread) {
  ReadMostlyMutex mutex;
  const std::lock_guard writing(mutex);
  for (std::size_t i = 0; i < kThreadSlots; ++i)
    std::thread([&] { EXPECT_FALSE(mutex.try_lock_shared()); }).join();
}

TEST(Budget, SmallClaimsOfManyThreadsAddUp) {
  constexpr std::size_t kLimit = 8 << 20;
  constexpr std::size_t kEach = 4096;
  Budget budget(kLimit);
  std::vector<Budget::Claim> claims;
  for (int thread = 0; thread < 8; ++thread) {
    EXPECT_FALSE(budget.is_spent());
    std::thread([&] {
      for (std::size_t i = 0; i < kLimit / kEach * 13 / 100; ++i) claims.emplace_back(&budget).resize(kEach);
    }).join();
  }
  EXPECT_TRUE(budget.is_spent());
  EXPECT_EQ(budget.used(), claims.size() * kEach);
  claims.clear();
  EXPECT_FALSE(budget.is_spent());
  EXPECT_EQ(budget.used(), 0U);
}

TEST(Scratch, WhatItKeepsStaysAsItGrows) {
  Scratch scratch;
  std::vector<BytesView> kept;
  for (std::size_t size = 0; size < 300; ++size)
    kept.push_back(scratch.keep(Bytes(size, static_cast<char>(size))));
  for (std::size_t size = 0; size < 300; ++size) EXPECT_EQ(kept[size], Bytes(size, static_cast<char>(size)));
}

TEST(BriefMutexes, KeepOutAndWakeThoseWhoHaveGoneToSleep) {
  constexpr int kThreads = 6;
  constexpr int kTurns = 2000;
  BriefMutex mutex;
  int count = 0;
  const auto take_turns = [&] {
    for (int turn = 0; turn < kTurns; ++turn) {
      const std::lock_guard lock(mutex);
      const int before = count;
      if (turn % 100 == 0) std::this_thread::sleep_for(std::chrono::microseconds(100));
      count = before + 1;
    }
  };
  std::vector<std::jthread> threads(kThreads);
  for (std::jthread& thread : threads) thread = std::jthread(take_turns);
  threads.clear();
  EXPECT_EQ(count, kThreads * kTurns);
}

}  // namespace
}  // namespace sibila
