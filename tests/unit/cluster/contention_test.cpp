// Conditional writes that are interrupted by rivals.
#include "unit/cluster/scenario.h"

namespace sibila::simulation {
namespace {

class Contention : public Scenario {
 protected:
  using Ballot = cluster::wire::Ballot;

  Contention() {
    form(3);
    run("INSERT INTO t (k, c, a, b) VALUES (1, 1, 0, 0) IF NOT EXISTS");
  }

  static std::string increment_from(std::int64_t value) {
    return fmt::format("UPDATE t SET a = {} WHERE k = 1 AND c = 1 IF a = {}", value + 1, value);
  }

  static bool is_phase(const cluster::wire::Envelope& message, Ballot::Phase phase) {
    return message.kind() == cluster::wire::PAXOS && !message.is_reply() &&
           cluster::parse<Ballot>(message.body())->phase() == phase;
  }

  /// Starts it at node 0, whose proposal is accepted everywhere though it hears nothing more.
  void propose_unawares(const std::string& cql, Consistency level) {
    world.filter = [this](std::size_t from, std::size_t to, const cluster::wire::Envelope& message) {
      has_proposed_ = has_proposed_ || (from == 0 && is_phase(message, Ballot::PROPOSE));
      return has_proposed_ && to == 0 && message.kind() == cluster::wire::PAXOS && message.is_reply();
    };
    world.submit(world[0], cql, level, [this](Result<Table> rows) { outcome_ = std::move(rows); });
    world.run_for(50ms);
    ASSERT_TRUE(has_proposed_);
  }

  Result<Table> hear_outcome() {
    world.filter = nullptr;
    world.run_until([this] { return outcome_.has_value(); });
    return outcome_.value();
  }

  /// A client at each node increments one value, and asks again as soon as it is answered.
  void race() {
    constexpr int kRequests = 150;
    std::int64_t applied = 0;
    int finished = 0;
    Duration slowest{};
    const std::function<void(std::size_t, std::int64_t, int)> ask = [&](std::size_t at, std::int64_t seen,
                                                                        int left) {
      if (left == 0) {
        ++finished;
        return;
      }
      world.submit(world[at], increment_from(seen), kQuorum,
                   [&, at, seen, left, began = world.now](const Result<Table>& rows) {
                     slowest = std::max(slowest, world.now - began);
                     EXPECT_TRUE(rows)
                         << rows.error().message << " after " << (world.now - began) / 1ms << " ms";
                     const bool was_applied = rows && rows->at(0).at(0) == 1;
                     applied += was_applied ? 1 : 0;
                     ask(at, was_applied ? seen + 1 : rows ? *rows->at(0).at(1) : seen, left - 1);
                   });
    };
    for (const std::size_t at : {0, 1, 2}) ask(at, 0, kRequests);
    ASSERT_TRUE(world.run_until([&] { return finished == 3; }));
    EXPECT_EQ(run("SELECT a FROM t WHERE k = 1", kSerial), (Table{{applied}}));
    // In simulated time, where a try takes about 6 ms. Nobody starves.
    EXPECT_LT(slowest / 1ms, 1000);
  }

 private:
  bool has_proposed_ = false;
  std::optional<Result<Table>> outcome_;
};

TEST_F(Contention, ThreeWritersOfOnePartitionAllLearnTheirFates) {
  race();
}

TEST_F(Contention, AWriterWhoseClockIsBehindGetsItsTurns) {
  world[0].clock_error = -10s;
  world[1].clock_error = 200ms;
  race();
}

TEST_F(Contention, AWriteIsKnownToBeAppliedHoweverManyHavePassedIt) {
  propose_unawares(increment_from(0), kQuorum);
  for (std::int64_t value = 1; value < 40; ++value)
    ASSERT_EQ(run(increment_from(value), kQuorum, 1 + value % 2), (Table{{1}}));
  EXPECT_EQ(hear_outcome().value_or(Table()), (Table{{1}}));
  EXPECT_EQ(run("SELECT a FROM t WHERE k = 1", kSerial), (Table{{40}}));
}

TEST_F(Contention, AWriteThatARivalFinishedStillReachesItsOwnLevel) {
  propose_unawares("UPDATE t SET b = 7 WHERE k = 1 AND c = 1 IF a = 0", kAll);
  // The rival's commits miss node 2.
  world.cuts.emplace(1, 2);
  ASSERT_EQ(run(increment_from(0), kQuorum, 1), (Table{{1}}));
  EXPECT_EQ(hear_outcome().value_or(Table()), (Table{{1}}));
  EXPECT_EQ(run("SELECT b FROM t WHERE k = 1", kOne, 2), (Table{{7}}));
}

TEST_F(Contention, ACommitThatIsLostIsSentAgain) {
  world.filter = [](std::size_t, std::size_t, const cluster::wire::Envelope& message) {
    return is_phase(message, Ballot::COMMIT);
  };
  world.after(1s, [this] { world.filter = nullptr; });
  EXPECT_EQ(run(increment_from(0)), (Table{{1}}));
}

TEST_F(Contention, ATimeoutSaysHowOftenRivalsCameFirst) {
  world[0].clock_error = -10s;
  ASSERT_EQ(run(increment_from(0), kAll, 1), (Table{{1}}));
  world.filter = [](std::size_t, std::size_t, const cluster::wire::Envelope& message) {
    return is_phase(message, Ballot::PROPOSE);
  };
  const Result<Table> outcome = world.execute(world[0], increment_from(1));
  ASSERT_FALSE(outcome);
  EXPECT_EQ(outcome.error().details->contentions, 1);
}

TEST_F(Contention, ATimeoutComesOnlyWhenTheTimeIsUp) {
  for (const Ballot::Phase lost : {Ballot::COMMIT, Ballot::PROPOSE, Ballot::PREPARE}) {
    world.filter = [lost](std::size_t, std::size_t, const cluster::wire::Envelope& message) {
      return is_phase(message, lost);
    };
    const Duration began = world.now;
    const Result<Table> outcome = world.execute(
        world[0], fmt::format("INSERT INTO t (k, c) VALUES ({}, 2) IF NOT EXISTS", static_cast<int>(lost)));
    ASSERT_FALSE(outcome);
    EXPECT_EQ(outcome.error().details->write_type, lost == Ballot::COMMIT ? "SIMPLE" : "CAS");
    EXPECT_GE((world.now - began) / 1ms, 5000);
  }
}

}  // namespace
}  // namespace sibila::simulation
