#include "thesis_table.hpp"

#include <algorithm>
#include <memory>

#include "blind_key.hpp"

namespace pairgate::bench {
namespace {

constexpr std::size_t single_calls = 32;

struct Side {
  BlindKey key;
  // It keeps the checked key between calls, as a server's does.
  bls::Verifier verifier{};

  Workload tokens(std::size_t count) const {
    const Blinded blinded = key.blind(count);
    return key.finish(blinded, key.sign(blinded.messages));
  }

  std::size_t signature_bits() const { return 8 * tokens(1).items[0].signature.size(); }
};

// The analyser loses track of a std::function inside an aggregate.
// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks)
Timed signing(const Side& side, std::size_t step) {
  return [&side, step, blinded = side.key.blind(std::max(step, single_calls))] {
    std::vector<Bytes> replies;
    const auto call = [&](auto part) { return side.key.sign(part); };
    const double seconds =
        cpu_seconds_of([&] { replies = in_steps(blinded.messages, step, call); });
    side.key.finish(blinded, replies);
    return seconds / static_cast<double>(replies.size());
  };
}

Timed verifying(const Side& side, std::size_t step) {
  const Workload tokens = side.tokens(std::max(step, single_calls));
  // A side that skipped its check would be fast and prove nothing.
  const Workload spoiled = with_bad_signatures(tokens.first(1), 1);
  spoiled.check(side.verifier.verify_batch(spoiled.items));
  return [&side, step, tokens] {
    std::vector<Verdict> verdicts;
    const auto call = [&](auto part) { return side.verifier.verify_batch(part); };
    const double seconds = cpu_seconds_of([&] { verdicts = in_steps(tokens.items, step, call); });
    tokens.check(verdicts);
    return seconds / static_cast<double>(verdicts.size());
  };
}

}  // namespace

ThesisTable thesis_table() {
  const auto bls = std::make_shared<const Side>(Side{BlindKey(Suite::g1_basic)});
  const auto rsa = std::make_shared<const Side>(Side{BlindKey(Suite::rsa)});
  const auto race = [&](const char* name, auto work, std::size_t bls_step, std::size_t rsa_step) {
    const auto prepare = [=] { return Round{work(*bls, bls_step), work(*rsa, rsa_step)}; };
    return Race{name, std::string(kernel_name()), prepare, {}};
  };
  return {{race("sign, singly", signing, 1, 1), race("verify, singly", verifying, 1, 1),
           race("sign, in batches", signing, batch_size, rsa_batch_size),
           race("verify, in batches", verifying, batch_size, rsa_batch_size)},
          bls->signature_bits(),
          rsa->signature_bits()};
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

}  // namespace pairgate::bench
