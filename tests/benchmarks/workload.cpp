#include "workload.hpp"

#include <algorithm>
#include <random>
#include <stdexcept>

namespace pairgate::bench {
namespace {

std::mt19937_64& generator() {
  static std::mt19937_64 instance(std::random_device{}());
  return instance;
}

}  // namespace

Bytes random_message() {
  Bytes message(32);
  for (auto& byte : message) byte = static_cast<std::uint8_t>(generator()());
  return message;
}

Workload Workload::first(std::ptrdiff_t count) const {
  return {{items.begin(), items.begin() + count}, {valid.begin(), valid.begin() + count}};
}

void Workload::check(const std::vector<Verdict>& verdicts) const {
  const auto same = [](const Verdict& verdict, bool due) { return verdict.valid == due; };
  if (!std::equal(verdicts.begin(), verdicts.end(), valid.begin(), valid.end(), same))
    throw std::runtime_error("Pairgate gave a wrong verdict");
}

std::vector<bls::SecretKey> new_keys(Suite suite, std::size_t count) {
  std::vector<bls::SecretKey> keys;
  keys.reserve(count);
  while (keys.size() < count) keys.push_back(bls::SecretKey::generate(suite));
  return keys;
}

Workload fresh_signatures(std::span<const bls::SecretKey> keys, std::size_t count) {
  Workload workload;
  for (const bls::SecretKey& key : keys) {
    std::vector<Bytes> messages(count / keys.size());
    std::generate(messages.begin(), messages.end(), random_message);
    const std::vector<Bytes> signatures = key.sign_batch(messages);
    for (std::size_t i = 0; i < messages.size(); ++i) {
      workload.items.push_back(
          {std::string(suite_alias(key.suite())), key.public_key(), messages[i], signatures[i]});
    }
  }
  workload.valid.assign(workload.items.size(), true);
  return workload;
}

Workload fresh_attestations(std::span<const bls::SecretKey> keys) {
  Workload workload{{}, std::vector(keys.size(), true)};
  const Bytes message = random_message();
  for (const bls::SecretKey& key : keys) {
    workload.items.push_back(
        {std::string(suite_alias(key.suite())), key.public_key(), message, key.sign(message)});
  }
  return workload;
}

Workload with_bad_signatures(Workload workload, std::size_t count) {
  std::fill_n(workload.valid.begin(), count, false);
  std::shuffle(workload.valid.begin(), workload.valid.end(), generator());
  for (std::size_t i = 0; i < workload.items.size(); ++i) {
    if (!workload.valid[i]) workload.items[i].message = random_message();
  }
  return workload;
}

}  // namespace pairgate::bench
