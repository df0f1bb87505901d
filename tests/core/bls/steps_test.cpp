// Work in steps, against the same work done whole.
#include "suites/steps.hpp"

#include <algorithm>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "bls/step_verifier.hpp"
#include "groups/cost.hpp"
#include "pairgate/bls.hpp"
#include "pairgate/curve.hpp"
#include "support/catch.hpp"
#include "support/seeded.hpp"

namespace pairgate::test {
namespace {

std::size_t count_steps(Steps steps) {
  std::size_t count = 1;
  while (steps.advance()) ++count;
  return count;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): each depth holds a copy
Steps descend(std::shared_ptr<int> done, int depth) {
  if (depth > 0) co_yield descend(done, depth - 1);
  if (++*done == 3) throw std::runtime_error("three");
  co_yield Steps::pause;
}

// All the keys' signature on messages[i], or else on the only message.
VerifyItem by_many(Suite suite, std::size_t keys, const std::vector<Bytes>& messages) {
  VerifyItem item{.suite = std::string(suite_alias(suite)), .messages = messages};
  std::vector<Bytes> signatures;
  for (std::size_t i = 0; i < keys; ++i) {
    const auto key = bls::SecretKey::derive(suite, Bytes(32, static_cast<std::uint8_t>(i)));
    item.public_keys.push_back(key.public_key());
    signatures.push_back(key.sign(messages[i % messages.size()]));
  }
  item.signature = bls::aggregate(suite, signatures);
  if (messages.size() == 1) item.message = std::exchange(item.messages, {})[0];
  return item;
}

std::vector<Bytes> some_messages(Seeded& random, std::size_t count) {
  std::vector<Bytes> messages(count);
  for (Bytes& message : messages) message = random.bytes(16);
  return messages;
}

std::vector<VerifyItem> singles(Seeded& random, Suite suite, std::size_t count) {
  const auto key = bls::SecretKey::derive(suite, random.bytes(32));
  const std::vector<Bytes> messages = some_messages(random, count);
  const std::vector<Bytes> signatures = key.sign_batch(messages);
  std::vector<VerifyItem> items(count);
  for (std::size_t i = 0; i < count; ++i)
    items[i] = {std::string(suite_alias(suite)), key.public_key(), messages[i], signatures[i]};
  return items;
}

// Checks the verdicts at a few sizes of step, and returns how many are valid.
std::size_t valid_in_steps(const std::vector<VerifyItem>& items, std::size_t fewest_steps) {
  const std::vector<Verdict> whole = bls::Verifier().verify_batch(items);
  for (const std::size_t step : {1, 700, 3000}) {
    CAPTURE(step);
    Effort effort{.step = step};
    std::vector<std::optional<Verdict>> found(items.size());
    const std::size_t steps = count_steps(bls::StepVerifier().verify(items, effort, found));
    CHECK(std::equal(found.begin(), found.end(), whole.begin()));
    if (step == 1) CHECK(steps >= fewest_steps);
  }
  return std::count_if(whole.begin(), whole.end(), [](const Verdict& each) { return each.valid; });
}

}  // namespace

TEST_CASE("steps run only when asked, pass errors on, and free all that they hold") {
  const auto done = std::make_shared<int>(0);
  {
    Steps steps = descend(done, 5);
    CHECK(*done == 0);
    CHECK(steps.advance());
    CHECK(*done == 1);
    CHECK(done.use_count() == 7);
    CHECK(steps.advance());
    CHECK_THROWS_AS(steps.advance(), std::runtime_error);
  }
  CHECK(done.use_count() == 1);
  CHECK(*done == 3);
}

TEST_CASE("aggregates and multi-signatures get the same verdicts in steps") {
  const Suite suite = GENERATE(Suite::g1_pop, Suite::g2_aug, Suite::alt_bn128_g2_pop,
                               Suite::bls24_509_g1_aug, Suite::bls24_509_g2_pop);
  CAPTURE(suite_alias(suite));
  Seeded random;
  const std::vector<Bytes> messages = some_messages(random, 21);
  const auto key = bls::SecretKey::derive(suite, random.bytes(32));
  std::vector<VerifyItem> items{by_many(suite, 21, messages),
                                by_many(suite, 21, {messages[0]}),
                                by_many(suite, 3, {messages[0], messages[1], messages[0]}),
                                {.suite = std::string(suite_alias(suite)),
                                 .public_key = key.public_key(),
                                 .signature = bls::aggregate(suite, key.sign_batch(messages)),
                                 .messages = messages}};
  items.insert(items.end(), {items[0], items[0], items[0], items[1], items[3]});
  items[4].messages.front().push_back(0);
  items[5].messages.back().push_back(0);
  items[6].public_keys[19].back() ^= 1;
  items[7].public_keys.pop_back();
  items[8].messages.pop_back();
  CHECK(valid_in_steps(items, std::size_t{6} * 21) == 4);
}

TEST_CASE("keys that cancel are refused, however many steps lie between them") {
  Seeded random;
  VerifyItem item = by_many(Suite::g2_pop, 30, some_messages(random, 30));
  Bytes key = bls::SecretKey::derive(Suite::g2_pop, random.bytes(32)).public_key();
  item.public_keys.insert(item.public_keys.begin(), key);
  item.messages.insert(item.messages.begin(), Bytes());
  key[0] ^= 0x20;
  item.public_keys.push_back(key);
  item.messages.emplace_back();
  CHECK(bls::verify(item).reason == Reason::public_key_infinity);
  CHECK(valid_in_steps({item}, 32) == 0);
}

TEST_CASE("the search for bad signatures goes in steps, and finds the same ones") {
  Seeded random;
  std::vector<VerifyItem> items;
  const std::size_t keys = GENERATE(1, 96);
  while (items.size() < 96) {
    const auto more = singles(random, Suite::g1_basic, 96 / keys);
    items.insert(items.end(), more.begin(), more.end());
  }
  const std::size_t every = GENERATE(1, 32);
  for (std::size_t i = 0; i < items.size(); i += every) items[i].message = Bytes();
  CHECK(valid_in_steps(items, 2 * items.size() + 96 / every) == 96 - 96 / every);
}

TEST_CASE("a search that runs out leaves its suspects without a verdict, and no others") {
  Seeded random;
  std::vector<VerifyItem> items = singles(random, Suite::g1_basic, 64);
  const std::size_t bad = GENERATE(1, 64);
  for (std::size_t i = 0; i < bad; ++i) items[i].message = random.bytes(3);
  const std::vector<Verdict> whole = bls::Verifier().verify_batch(items);
  std::size_t open_before = items.size();
  for (const std::size_t search : {0, 400, 1200, 6000, 100'000}) {
    Effort effort{.search = search};
    std::vector<std::optional<Verdict>> found(items.size());
    bls::StepVerifier().verify(items, effort, found).finish();
    for (std::size_t i = 0; i < items.size(); ++i) CHECK(found[i].value_or(whole[i]) == whole[i]);
    const std::size_t open = std::count(found.begin(), found.end(), std::nullopt);
    CHECK(open <= open_before);
    if (search == 0) CHECK(open == items.size());
    if (search == 400 && bad == 1) CHECK(open == items.size() / 2);
    open_before = open;
  }
  CHECK(open_before == 0);
}

TEST_CASE("a Waters key is checked in steps, all of it") {
  Seeded random;
  std::vector<VerifyItem> items = singles(random, Suite::alt_bn128_waters2, 3);
  items[1].message = Bytes();
  Bytes& key = items[2].public_key;
  std::swap_ranges(key.end() - 128, key.end() - 64, key.end() - 64);
  CHECK(bls::verify(items[2]).reason == Reason::public_key_inconsistent);
  CHECK(valid_in_steps(items, std::size_t{6} * 257) == 1);
}

TEST_CASE("long sums and products in the groups give the same results in steps") {
  using group::Operation;
  const std::string name = GENERATE("bls12-381", "alt-bn128", "bls24-509");
  const auto curve = group::Curve::named(name);
  Seeded random;
  const auto append = [](Bytes& all, const auto& more) {
    all.insert(all.end(), more.begin(), more.end());
  };
  std::vector<group::Task> tasks;
  for (const std::size_t count : {35, 1, 3}) {
    group::Task sum{name, Operation::g2_msm};
    group::Task product{name, Operation::pairing};
    for (std::size_t i = 0; i < count; ++i) {
      const Bytes q = curve.hash(group::Group::g2, random.bytes(8), "tag").encode();
      append(sum.input, q);
      append(sum.input, random.bytes(curve.random_scalar().encode().size()));
      append(product.input, curve.hash(group::Group::g1, random.bytes(8), "tag").encode());
      append(product.input, q);
    }
    tasks.insert(tasks.end(), {sum, product, product, sum});
    tasks[tasks.size() - 2].input.back() ^= 1;
    tasks.back().input.pop_back();
    tasks.push_back({name, Operation::hash_g1, random.bytes(8), group::Encoding::standard, "tag"});
  }
  const std::vector<group::Result> whole = group::compute(tasks);
  CHECK(std::count_if(whole.begin(), whole.end(),
                      [](const group::Result& each) { return each.output.empty(); }) == 6);
  for (const std::size_t step : {1, 700, 3000}) {
    Effort effort{.step = step};
    std::vector<group::Result> results(tasks.size());
    const std::size_t steps = count_steps(group::compute(tasks, effort, results));
    CHECK(results == whole);
    if (step == 1) CHECK(steps >= std::size_t{7} * 39);
  }
}

}  // namespace pairgate::test
