#include <future>

#include "unit/support/threaded_writer.h"
#include "unit/support/tiny_limits.h"

namespace sibila::replica {
namespace {

using Durability = Writer::Durability;

/// Tells whether a job has completed, and well.
class Outcome {
 public:
  Completion<> completion() {
    return [done = is_done_](const Result<>& result) {
      EXPECT_TRUE(result);
      *done = true;
    };
  }
  bool has_come() const { return *is_done_; }
  bool comes() const {
    return eventually([this] { return has_come(); }, 30'000, std::chrono::milliseconds(1));
  }

 private:
  std::shared_ptr<std::atomic<bool>> is_done_ = std::make_shared<std::atomic<bool>>(false);
};

using Jobs = ThreadedWriter;

TEST_F(Jobs, OneThatWaitsForTheDiskHoldsUpNoOtherOfItsRound) {
  Outcome slow;
  Outcome quick;
  {
    const Turn turn;
    writer->submit(slow_job(), Durability::kSynced, slow.completion());
    writer->submit(put("quick"), Durability::kSynced, quick.completion());
  }
  EXPECT_TRUE(quick.comes());
  EXPECT_FALSE(slow.has_come());
  release_slow_job();
  EXPECT_TRUE(slow.comes());
  EXPECT_TRUE(stored("slow"));
}

TEST_F(Jobs, TheBarrierWaitsForAnEarlierJobOfAnotherThreadAndHoldsUpNoLaterOne) {
  Outcome slow;
  Outcome barrier;
  Outcome later;
  std::jthread([&] { writer->submit(slow_job(), Durability::kNone, slow.completion()); }).join();
  writer->await_jobs(Durability::kSynced, [&, done = barrier.completion()](Result<> outcome) mutable {
    EXPECT_TRUE(stored("slow"));
    done(std::move(outcome));
  });
  writer->submit(put("later"), Durability::kSynced, later.completion());
  EXPECT_TRUE(later.comes());
  EXPECT_FALSE(barrier.has_come());
  release_slow_job();
  EXPECT_TRUE(barrier.comes());
  EXPECT_TRUE(store->is_synced());
}

TEST_F(Jobs, TheBarrierWaitsForAJobWhoseTurnHasNotEnded) {
  Outcome job;
  Outcome barrier;
  {
    const Turn turn;
    writer->submit(put("early"), Durability::kNone, job.completion());
    std::jthread([&] { writer->await_jobs(Durability::kNone, barrier.completion()); }).join();
    EXPECT_FALSE(barrier.has_come());
  }
  EXPECT_TRUE(barrier.comes());
  EXPECT_TRUE(stored("early"));
}

TEST_F(Jobs, OneThatFailsLeavesNothingAndSparesItsRound) {
  Outcome other;
  std::promise<Result<>> failed;
  {
    const Turn turn;
    writer->submit(
        [](Edit& edit) -> Result<> {
          edit.batch.put(kTable, "failed", "");
          return invalid("No");
        },
        Durability::kNone, [&](Result<> outcome) { failed.set_value(std::move(outcome)); });
    writer->submit(put("other"), Durability::kNone, other.completion());
  }
  EXPECT_FALSE(failed.get_future().get());
  EXPECT_TRUE(other.comes());
  EXPECT_TRUE(stored("other"));
  EXPECT_FALSE(stored("failed"));
}

/// Memtables fill all the time and the disk is cold, so jobs keep moving between threads and being run again.
class RivalJobs : public ThreadedWriter {
 protected:
  static constexpr int kThreads = 4;
  static constexpr int kTurns = 40;
  static constexpr int kJobsInTurn = 5;

  RivalJobs() : ThreadedWriter(kTinyLimits) { disk.is_cold = true; }

  static Result<std::int64_t> locked_number(Edit& edit, BytesView key) {
    store::Snapshot* snapshot = TRY(edit.lock(kTable, key));
    return number_in(TRY(store::get_entry(*snapshot, kTable, key)));
  }
  static std::int64_t number_in(const std::optional<Bytes>& value) {
    return value ? load_big_endian<std::int64_t>(value->data()) : 0;
  }

  /// Each thread calls `submit(thread, number)` for every number, a few in each Turn. Then all jobs have
  /// ended.
  void race(const std::function<void(int, int)>& submit) {
    {
      std::vector<std::jthread> threads;
      for (int thread = 0; thread < kThreads; ++thread) {
        threads.emplace_back([&, thread] {
          for (int first = 0; first < kTurns * kJobsInTurn; first += kJobsInTurn) {
            const Turn turn;
            for (int number = first; number < first + kJobsInTurn; ++number) submit(thread, number);
          }
        });
      }
    }
    writer.reset();
  }
  static void expect_success(const Result<>& outcome) { EXPECT_TRUE(outcome); }
};

TEST_F(RivalJobs, LoseNoIncrementInWhateverOrderTheyLock) {
  race([&](int thread, int) {
    const auto job = [thread](Edit& edit) -> Result<> {
      for (const char* key : thread % 2 == 0 ? std::array{"a", "b"} : std::array{"b", "a"})
        edit.batch.put(kTable, key, big_endian(TRY(locked_number(edit, key)) + 1));
      return {};
    };
    writer->submit(job, Durability::kNone, expect_success);
  });
  EXPECT_EQ(number_in(stored("a")), kThreads * kTurns * kJobsInTurn);
  EXPECT_EQ(number_in(stored("b")), kThreads * kTurns * kJobsInTurn);
}

TEST_F(RivalJobs, MeetEachConditionOnce) {
  std::atomic<int> wins = 0;
  race([&](int, int number) {
    const auto has_won = std::make_shared<bool>();
    const auto job = [has_won, key = big_endian(number)](Edit& edit) -> Result<> {
      *has_won = TRY(locked_number(edit, key)) == 0;
      if (*has_won) edit.batch.put(kTable, key, big_endian(std::int64_t{1}));
      return {};
    };
    writer->submit(job, Durability::kSynced, [&wins, has_won](const Result<>& outcome) {
      if (outcome && *has_won) ++wins;
    });
  });
  EXPECT_EQ(wins, kTurns * kJobsInTurn);
}

TEST_F(RivalJobs, ThatRunAloneNeedNoLock) {
  race([&](int thread, int) {
    const auto locking = [](Edit& edit) -> Result<> {
      edit.batch.put(kTable, "n", big_endian(TRY(locked_number(edit, "n")) + 1));
      return {};
    };
    const auto alone = [this](Edit& edit) -> Result<> {
      edit.batch.put(kTable, "n", big_endian(number_in(stored("n")) + 1));
      return {};
    };
    if (thread == 0) return writer->submit_alone(alone, Durability::kNone, expect_success);
    writer->submit(locking, Durability::kNone, expect_success);
  });
  EXPECT_EQ(number_in(stored("n")), kThreads * kTurns * kJobsInTurn);
}

}  // namespace
}  // namespace sibila::replica
