#include "races.hpp"

#include <stdexcept>

#include "pairing.hpp"

namespace pairgate::bench {
namespace {

constexpr std::size_t singles = 64;
constexpr std::size_t pairings = 200;
constexpr std::size_t callers = 256;
constexpr std::size_t calls_each = 16;

}  // namespace

std::string time_on(test::BlstPeer& blst, const char* work, const Workload& workload) {
  std::vector<Bytes> keys;
  std::vector<Bytes> messages;
  std::vector<Bytes> signatures;
  for (const VerifyItem& item : workload.items) {
    keys.push_back(item.public_key);
    messages.push_back(item.message.value_or(Bytes()));
    signatures.push_back(item.signature);
  }
  return blst.ask("time", work, keys, messages, signatures);
}

// The analyser loses track of a std::function inside an aggregate.
// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks)
std::vector<Race> Races::against_blst() {
  const auto known_keys = [this] {
    // Other rows may have pushed these keys out of the server's cache.
    on_server(fresh_signatures(known_keys_))();
    return batch_round("checked_keys", fresh_signatures(known_keys_));
  };
  const auto unseen_keys = [this] {
    return batch_round("new_keys", fresh_signatures(new_keys(Suite::g2_basic, batch_size)));
  };
  const auto one_key = [this] { return batch_round("one_key", fresh_signatures(one_key_)); };
  return {
      {"one key, signatures in G1", kernel_, one_key, {3, "ifma"}},
      {"distinct keys, already checked, G2", kernel_, known_keys, {2, "ifma"}},
      {"distinct keys, never seen, G2", kernel_, unseen_keys, {}},
      {"256 callers, single calls, G1", kernel_, [this] { return callers_round(); }, {8, "ifma"}},
      {"batch signing, G1", kernel_, [this] { return signing_round(); }, {}},
      {"one verification in process, G1", kernel_, [this] { return single_round(); }, {}},
      {"one pairing in process",
       std::string(pairing_kernel()),
       [this] { return pairing_round(); },
       {0.75, "adx"}}};
}

std::vector<Race> Races::against_clean_batches() {
  const auto with_bad = [this](std::size_t count) {
    return [this, count] {
      return Round{on_server(with_bad_signatures(fresh_signatures(one_key_), count)),
                   on_server(fresh_signatures(one_key_))};
    };
  };
  return {{"one key, G1, 1 bad signature", kernel_, with_bad(1), {}},
          {"one key, G1, 1% bad signatures", kernel_, with_bad(batch_size / 100), {}}};
}

Timed Races::on_server(const Workload& workload) {
  return [this, workload] {
    const double start = server_.cpu_seconds();
    const std::vector<Verdict> verdicts = client_.verify_batch(workload.items);
    const double seconds = server_.cpu_seconds() - start;
    workload.check(verdicts);
    return seconds / static_cast<double>(verdicts.size());
  };
}

Timed Races::on_blst(const char* work, const Workload& workload) {
  // A baseline that skipped its check would be fast and prove nothing.
  if (!time_on(blst_, work, with_bad_signatures(workload.first(8), 1)).starts_with("invalid"))
    throw std::runtime_error("blst's baseline accepted a bad signature");
  return [this, work, workload] {
    return seconds_each(time_on(blst_, work, workload), workload.items.size());
  };
}

Round Races::batch_round(const char* work, const Workload& workload) {
  return {on_server(workload), on_blst(work, workload)};
}

Round Races::callers_round() {
  const Workload workload = fresh_signatures(one_key_, callers * calls_each);
  load::Corpus corpus{{.size = workload.items.size()}, {}};
  for (const VerifyItem& item : workload.items)
    corpus.items.push_back({item.public_key, item.message.value_or(Bytes()), item.signature});
  const auto ours = [this, requests = load::Requests(corpus, 0)] {
    // Each signature is sent once, which ends the step long before its time is up.
    const load::Step step{.in_flight = callers,
                          .duration = std::chrono::minutes(5),
                          .timeout = std::chrono::minutes(1),
                          .max_calls = requests.size()};
    const double start = server_.cpu_seconds();
    const load::Result result = callers_.run(requests, step);
    const double seconds = server_.cpu_seconds() - start;
    if (result.wrong_verdicts > 0) throw std::runtime_error("Pairgate gave a wrong verdict");
    if (result.answered_calls() != requests.size())
      throw std::runtime_error("some calls got no verdict: " + result.last_failure);
    return seconds / static_cast<double>(requests.size());
  };
  return {ours, on_blst("one_by_one", workload.first(callers))};
}

Round Races::signing_round() {
  std::vector<Bytes> messages;
  std::vector<Bytes> signatures;
  for (const VerifyItem& item : fresh_signatures(one_key_).items) {
    messages.push_back(item.message.value_or(Bytes()));
    signatures.push_back(item.signature);
  }
  const auto ours = [this, messages, signatures] {
    const double start = server_.cpu_seconds();
    const SignedBatch batch = client_.sign_batch(stored_key_.name, messages);
    const double seconds = server_.cpu_seconds() - start;
    if (batch.signatures != signatures) throw std::runtime_error("Pairgate gave a wrong signature");
    return seconds / batch_size;
  };
  const auto rival = [this, messages, signatures] {
    const ByteView secret = one_key_.front().bytes();
    const std::vector<Bytes> secrets{{secret.begin(), secret.end()}};
    return seconds_each(blst_.ask("time signing", secrets, messages, signatures), batch_size);
  };
  return {ours, rival};
}

Round Races::single_round() {
  const Workload workload = fresh_signatures(one_key_, singles);
  const auto ours = [workload] {
    std::vector<Verdict> verdicts;
    const double seconds = cpu_seconds_of([&] {
      for (const VerifyItem& item : workload.items) verdicts.push_back(bls::verify(item));
    });
    workload.check(verdicts);
    return seconds / singles;
  };
  return {ours, on_blst("one_by_one", workload)};
}

Round Races::pairing_round() {
  const auto rival = [this] {
    return seconds_each(blst_.ask("time pairings", std::to_string(pairings)), pairings);
  };
  return {[] { return time_pairings(pairings); }, rival};
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

}  // namespace pairgate::bench
