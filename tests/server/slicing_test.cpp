#include "services/slicing.hpp"

#include <algorithm>
#include <functional>
#include <vector>

#include "support/catch.hpp"
#include "support/seeded.hpp"

namespace pairgate::test {
namespace {

using services::slice_by_cost;
using Queue = service::Queue;
using Sizes = std::vector<std::size_t>;

TEST_CASE("slices cover every item once, and none is empty") {
  Seeded random;
  for (int round = 0; round < 300; ++round) {
    Sizes costs(1 + random.below(3000));
    for (std::size_t& cost : costs) cost = 1 + random.below(random.below(200) == 0 ? 70'000 : 4);
    const Sizes bounds = slice_by_cost(costs, 1 + random.below(64)).bounds;
    REQUIRE(bounds.front() == 0);
    REQUIRE(bounds.back() == costs.size());
    REQUIRE(std::adjacent_find(bounds.begin(), bounds.end(), std::greater_equal()) == bounds.end());
  }
}

TEST_CASE("a large batch has a slice for every thread") {
  const std::size_t threads = GENERATE(2, 3, 8, 32);
  const std::size_t slices = slice_by_cost(Sizes(16'384, 1), threads).parts();
  CHECK(slices >= threads);
  CHECK(slices % threads == 0);
}

TEST_CASE("slices stay large enough to spread a batch's fixed cost") {
  CHECK(slice_by_cost(Sizes(1024, 1), 1).bounds == Sizes{0, 1024});
  CHECK(slice_by_cost(Sizes(1024, 1), 64).bounds == Sizes{0, 512, 1024});
  CHECK(slice_by_cost(Sizes(500, 1), 64).bounds == Sizes{0, 500});
}

TEST_CASE("a large batch is cut even for one thread, so that others get turns") {
  CHECK(slice_by_cost(Sizes(16'384, 1), 1).parts() == 8);
}

TEST_CASE("the queue follows the cost, not the number of items") {
  CHECK(slice_by_cost(Sizes{4}, 2).queue == Queue::quick);
  CHECK(slice_by_cost(Sizes{4000}, 2).queue == Queue::bulk);
  CHECK(slice_by_cost(Sizes(1024, 1), 2).queue == Queue::bulk);
}

}  // namespace
}  // namespace pairgate::test
