// What a loop remembers of the messages that it has had.
#include <gtest/gtest.h>

#include "cluster/lineage.h"
#include "cluster/served_calls.h"

namespace sibila::cluster {
namespace {

TEST(ServedCalls, EachIsServedOnceInAnyOrder) {
  ServedCalls served;
  const std::uint64_t of_another_loop = (std::uint64_t{1} << kCallCountBits) + 5;
  for (const bool is_first_time : {true, false}) {
    for (const std::uint64_t call : {of_another_loop, 5UL, 3UL, 4UL})
      EXPECT_EQ(served.add("a", 1, call), is_first_time);
    EXPECT_EQ(served.add("a", 2, 5), is_first_time) << "another run";
    EXPECT_EQ(served.add("b", 1, 5), is_first_time) << "another node";
  }
}

TEST(ServedCalls, ThoseThatAreForgottenStillCountAsServed) {
  ServedCalls served;
  for (std::uint64_t call = 1; call <= 3 * ServedCalls::kWindow; ++call)
    ASSERT_TRUE(served.add("a", 1, call));
  EXPECT_EQ(served.size(), ServedCalls::kWindow);
  for (std::uint64_t call = 1; call <= 3 * ServedCalls::kWindow; ++call)
    ASSERT_FALSE(served.add("a", 1, call));
}

TEST(ServedCalls, OnlyASendersLatestRunsAreRemembered) {
  ServedCalls served;
  for (std::uint64_t boot = 1; boot <= 100; ++boot) served.add("a", boot, 1);
  EXPECT_EQ(served.size(), ServedCalls::kRuns);
  EXPECT_FALSE(served.add("a", 100, 1));
}

class MarksOfTwoLoops : public testing::Test {
 protected:
  static wire::Envelope from_member(std::uint64_t boot, std::uint64_t mark, bool is_reply) {
    wire::Envelope message;
    message.set_from("member");
    message.set_from_boot(boot);
    message.set_from_mark(mark);
    message.set_is_reply(is_reply);
    return message;
  }

  static std::uint64_t quoted_by(Marks& marks) {
    wire::Envelope request;
    request.set_to("member");
    marks.stamp(request);
    return request.to_mark().number();
  }

  Lineage lineage{1};
  Marks one{lineage};
  Marks other{lineage};
};

TEST_F(MarksOfTwoLoops, WhatOneHasHeardTheOtherQuotesAtOnce) {
  EXPECT_EQ(quoted_by(other), 0U);
  for (const std::uint64_t mark : {10, 12, 11}) static_cast<void>(one.note(from_member(7, mark, true)));
  EXPECT_EQ(quoted_by(other), 12U);
}

TEST_F(MarksOfTwoLoops, EachFindsANewRunUrgentOnce) {
  EXPECT_EQ(one.note(from_member(7, 10, true)), Marks::Finding::kUrgentNews);
  EXPECT_EQ(other.note(from_member(7, 10, false)), Marks::Finding::kUrgentNews);
  EXPECT_EQ(one.note(from_member(7, 10, true)), Marks::Finding::kNone);
  EXPECT_EQ(other.note(from_member(7, 10, false)), Marks::Finding::kNone);
}

}  // namespace
}  // namespace sibila::cluster
