#include "ann/graph.h"

#include <cmath>
#include <random>

#include "unit/support/support.h"
#include "unit/support/vectors.h"

namespace sibila::ann {
namespace {

Point point_of(Similarity similarity, const std::vector<float>& components) {
  Point point(similarity);
  must(point.assign(vector_value(components)));
  return point;
}

RC_GTEST_PROP(Quantizer, NeverPutsTwoPointsFartherApartThanTheyAre, ()) {
  const auto similarity = static_cast<Similarity>(pick(0, 2));
  const int dimensions = *rc::gen::element(2, 63, 64, 65, 300);
  std::mt19937 random(pick(0, 1'000'000));
  const float scale = std::pow(10.0F, static_cast<float>(pick(-30, 12)));
  const float offset = scale * *rc::gen::element(0.0F, 3.0F, 1000.0F);
  const auto draw = [&] {
    std::vector<float> components = random_vector(random, dimensions);
    for (float& component : components) component = offset + scale * component;
    return components;
  };
  const Point a = point_of(similarity, draw());
  const Point b = pick(0, 9) == 0 ? a : point_of(similarity, draw());
  const Quantizer quantizer(similarity, dimensions);
  RC_ASSERT(quantizer.least_distance(quantizer.encode(a).data(), quantizer.encode(b).data()) <= a.distance_to(b));
}

TEST(Quantizer, EstimatesADistanceToWithinAHundredth) {
  std::mt19937 random(1);
  const Quantizer quantizer(Similarity::kEuclidean, 100);
  const Point a = point_of(Similarity::kEuclidean, random_vector(random, 100));
  const Point b = point_of(Similarity::kEuclidean, random_vector(random, 100));
  EXPECT_EQ(quantizer.code_size(), 124);
  EXPECT_NEAR(quantizer.estimate(quantizer.encode(a).data(), quantizer.encode(b).data()) / a.distance_to(b), 1, 0.01);
}

class StoredGraph : public testing::Test {
 protected:
  static constexpr std::size_t kNodes = 400;

  Bytes draw_code() { return quantizer_.encode(point_of(Similarity::kCosine, random_vector(random_, 8))); }

  std::mt19937 random_{1};
  const Quantizer quantizer_{Similarity::kCosine, 8};
};

TEST_F(StoredGraph, IsWholeIfOnlyTheLinksThatChangedAreStored) {
  Graph graph(quantizer_, kNodes);
  std::vector<Bytes> codes;
  std::vector<Bytes> links(kNodes);
  while (codes.size() < kNodes) {
    for (const Graph::Node node : graph.add(codes.emplace_back(draw_code()))) links[node] = graph.links(node);
  }
  Graph copy(quantizer_, kNodes);
  for (Graph::Node node = 0; node < kNodes; ++node) {
    EXPECT_EQ(links[node], graph.links(node));
    ASSERT_TRUE(copy.restore(codes[node], links[node]));
  }
  ASSERT_TRUE(copy.finish_restoring());
  for (int query = 0; query < 20; ++query) {
    const Bytes code = draw_code();
    EXPECT_EQ(copy.walk(code.data(), 10), graph.walk(code.data(), 10));
  }
  EXPECT_EQ(copy.walk(codes[7].data(), 10).front(), 7);
  copy.remove(7);
  EXPECT_NE(copy.walk(codes[7].data(), 10).front(), 7);
}

TEST_F(StoredGraph, IsRefusedIfItsLinksMakeNoSense) {
  using namespace std::string_literals;
  Graph graph(quantizer_, 2);
  EXPECT_FALSE(graph.restore(draw_code(), ""));
  EXPECT_FALSE(graph.restore(draw_code(), "\x02\x01"));
  EXPECT_FALSE(graph.restore("short", "\0"s));
  // The second node is not on the level at which the first links to it.
  ASSERT_TRUE(graph.restore(draw_code(), "\x01\x01\x01\x01"));
  ASSERT_TRUE(graph.restore(draw_code(), "\x01\0"s));
  EXPECT_FALSE(graph.finish_restoring());
}

}  // namespace
}  // namespace sibila::ann
