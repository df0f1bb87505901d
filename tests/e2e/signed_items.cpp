#include "signed_items.hpp"

#include "support/hex.hpp"

namespace pairgate::test {

Client connect(const ServerProcess& server) {
  return Client({.server = server.address(), .insecure = true});
}

bls::SecretKey numbered_key(Suite suite, std::size_t number) {
  return bls::SecretKey::derive(suite, Bytes(32, 7), bytes_of(std::to_string(number)));
}

Bytes numbered_message(std::size_t number) { return bytes_of("message " + std::to_string(number)); }

std::vector<VerifyItem> signed_items(Suite suite, std::size_t count, std::size_t keys) {
  std::vector<VerifyItem> items;
  for (std::size_t number = 0; number < keys; ++number) {
    std::vector<Bytes> messages;
    for (std::size_t i = items.size(); i < count * (number + 1) / keys; ++i)
      messages.push_back(numbered_message(i));

    const bls::SecretKey key = numbered_key(suite, number);
    const std::vector<Bytes> signatures = key.sign_batch(messages);
    for (std::size_t i = 0; i < messages.size(); ++i)
      items.push_back({std::string(suite_id(suite)), key.public_key(), messages[i], signatures[i]});
  }
  return items;
}

VerifyItem aggregate_of(const std::vector<VerifyItem>& items) {
  VerifyItem aggregate{.suite = items.at(0).suite};
  std::vector<Bytes> signatures;
  for (const VerifyItem& item : items) {
    aggregate.public_keys.push_back(item.public_key);
    aggregate.messages.push_back(item.message.value_or(Bytes()));
    signatures.push_back(item.signature);
  }
  aggregate.signature = bls::aggregate(parse_suite(aggregate.suite).value_or(Suite()), signatures);
  return aggregate;
}

Faults faults_in(const std::vector<Verdict>& verdicts) {
  Faults faults;
  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    if (!verdicts[i].valid)
      faults.push_back(std::to_string(i) + ' ' + std::string(reason_name(verdicts[i].reason)));
  }
  return faults;
}

}  // namespace pairgate::test
