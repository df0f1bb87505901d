#include "cli/verify/pipeline.hpp"

#include <atomic>
#include <future>
#include <numeric>

#include "support/catch.hpp"

namespace pairgate::test {
namespace {

using Items = std::span<const VerifyItem>;

// The number is both the row's line and the item's signature.
cli::Batch numbered(std::uint8_t number) {
  cli::Batch batch;
  batch.rows.emplace_back().line = number;
  batch.items.emplace_back().signature = {number};
  return batch;
}

std::vector<Verdict> valid_if_even(Items items) {
  return {{items[0].signature[0] % 2 == 0, Reason::mismatch, ""}};
}

std::vector<std::uint64_t> numbers_below(std::size_t count) {
  std::vector<std::uint64_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

void submit_all(cli::Pipeline& pipeline) {
  for (std::uint8_t number = 0; number < 200; ++number) pipeline.submit(numbered(number));
  pipeline.finish();
}

TEST_CASE("batches come out in order, with their own verdicts, though a later one finishes first") {
  std::promise<void> third_started;
  const cli::Pipeline::Verify verify = [&](Items items) {
    if (items[0].signature[0] == 0) third_started.get_future().wait();
    if (items[0].signature[0] == 2) third_started.set_value();
    return valid_if_even(items);
  };
  std::vector<std::uint64_t> lines;
  std::size_t right = 0;
  cli::Pipeline pipeline(2, verify, [&](const cli::Batch& batch) {
    lines.push_back(batch.rows[0].line);
    if (batch.rows[0].valid == (lines.back() % 2 == 0)) ++right;
  });
  submit_all(pipeline);
  CHECK(lines == numbers_below(200));
  CHECK(right == 200);
}

TEST_CASE("the reader stays at most two batches a worker ahead of the sink") {
  std::atomic<int> delivered = 0;
  cli::Pipeline pipeline(2, valid_if_even, [&](const cli::Batch&) {
    std::this_thread::yield();
    ++delivered;
  });
  for (int submitted = 1; submitted <= 200; ++submitted) {
    pipeline.submit(numbered(0));
    REQUIRE(submitted - delivered <= 4);
  }
}

TEST_CASE("a failure delivers every batch before it, and none after") {
  const bool in_worker = GENERATE(true, false);
  const cli::Pipeline::Verify verify = [&](Items items) {
    if (in_worker && items[0].signature[0] == 50) throw std::range_error("failed");
    return valid_if_even(items);
  };
  std::vector<std::uint64_t> lines;
  cli::Pipeline pipeline(3, verify, [&](const cli::Batch& batch) {
    if (!in_worker && batch.rows[0].line == 50) throw std::range_error("failed");
    lines.push_back(batch.rows[0].line);
  });
  CHECK_THROWS_AS(submit_all(pipeline), std::range_error);
  CHECK_THROWS_AS(pipeline.has_idle_worker(), std::range_error);
  CHECK(lines == numbers_below(50));
}

}  // namespace
}  // namespace pairgate::test
