#include "races.hpp"

#include <stdexcept>

#include "pairing.hpp"

namespace pairgate::bench {
namespace {

constexpr std::size_t singles = 64;
constexpr std::size_t pairings = 200;

// The peer replies with its verdict and its CPU nanoseconds.
double seconds_each(const std::string& reply, std::size_t count) {
  constexpr std::string_view valid = "valid ";
  if (!reply.starts_with(valid)) throw std::runtime_error("blst refused valid signatures");
  return std::stod(reply.substr(valid.size())) * 1e-9 / static_cast<double>(count);
}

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

}  // namespace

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
  return {{"one key, signatures in G1", kernel_, one_key, {3, "ifma"}},
          {"distinct keys, already checked, G2", kernel_, known_keys, {2, "ifma"}},
          {"distinct keys, never seen, G2", kernel_, unseen_keys, {}},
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
