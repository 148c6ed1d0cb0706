// The simulator's writer has no threads and keeps its jobs in order, so what rests on their order is tested
// here.
#include "cluster/local_writes.h"

#include "cluster/messenger.h"
#include "unit/support/threaded_writer.h"

namespace sibila::cluster {
namespace {

/// Its tasks run on the test's thread.
class TestHost final : public Host {
 public:
  Duration steady_now() const override { return {}; }
  void post(Task task) override {
    const std::lock_guard lock(mutex_);
    posted_.push_back(std::move(task));
  }
  void wake_at(Duration /*time*/, Task /*task*/) override {}
  bool is_current() const override { return false; }
  void send(const std::string& /*endpoint*/, BytesView /*message*/) override {}
  void reply(LinkId /*link*/, const std::string& /*endpoint*/, BytesView /*message*/) override {}
  void reconnect(const std::string& /*endpoint*/) override {}

  bool run_until(const bool& is_done) {
    const auto run_posted = [&] {
      std::unique_lock lock(mutex_);
      std::vector<Task> tasks = std::exchange(posted_, {});
      lock.unlock();
      for (Task& task : tasks) task();
      return is_done;
    };
    return eventually(run_posted, 30'000, 1ms);
  }

 private:
  std::mutex mutex_;
  std::vector<Task> posted_;
};

class LocalWritesOutOfOrder : public ThreadedWriter {
 protected:
  using Durability = LocalWrites::Durability;

  ~LocalWritesOutOfOrder() override {
    release_slow_job();
    writer.reset();
  }

  void start(Async<> work, bool& is_done) {
    runtime_.spawn(std::move(work), [&is_done](const Result<>& outcome) { is_done = outcome.has_value(); });
  }
  std::uint64_t stored_mark() {
    return must(parse<wire::Mark>(stored("", table_of(replica::Section::kMark)).value())).number();
  }
  std::uint64_t told_mark() {
    wire::Envelope message;
    Marks(lineage_).stamp(message);
    return message.from_mark();
  }

  TestHost host;

 private:
  Runtime runtime_{host};
  Lineage lineage_{1};

 protected:
  LocalWrites local{runtime_, *writer, lineage_};
  bool has_slow_ended = false;
  bool has_quick_ended = false;
};

TEST_F(LocalWritesOutOfOrder, ACopyThatLacksAnOvertakenWriteHasALowerMarkThanOthersHear) {
  start(local.write(slow_job(), Durability::kSynced), has_slow_ended);
  start(local.write(put("quick"), Durability::kSynced), has_quick_ended);
  ASSERT_TRUE(host.run_until(has_quick_ended));
  const std::uint64_t mark_of_copy = stored_mark();
  EXPECT_EQ(told_mark(), mark_of_copy);

  release_slow_job();
  ASSERT_TRUE(host.run_until(has_slow_ended));
  EXPECT_GT(told_mark(), mark_of_copy);
  EXPECT_EQ(stored_mark(), told_mark());
  EXPECT_TRUE(store->is_synced());
}

TEST_F(LocalWritesOutOfOrder, NothingOvertakesAJobThatIsToBeFirst) {
  start(local.write_first(slow_job(), Durability::kNone), has_slow_ended);
  start(local.write(put("quick"), Durability::kNone), has_quick_ended);
  EXPECT_FALSE(stored("quick"));
  release_slow_job();
  ASSERT_TRUE(host.run_until(has_quick_ended));
  EXPECT_TRUE(stored("slow") && stored("quick"));
}

}  // namespace
}  // namespace sibila::cluster
