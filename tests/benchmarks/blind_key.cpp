#include "blind_key.hpp"

#include <algorithm>

#include "rsa/rsa.hpp"

namespace pairgate::bench {
namespace {

std::vector<ByteView> views_of(std::span<const Bytes> list) { return {list.begin(), list.end()}; }

}  // namespace

BlindKey::BlindKey(Suite suite) : scheme_(blind::scheme(suite)), key_{.suite = suite} {
  if (suite == Suite::rsa) {
    rsa::KeyPair pair = rsa::generate();
    secret_ = std::move(pair.secret);
    key_.verifying = std::move(pair.public_key);
  } else {
    const auto key = bls::SecretKey::generate(suite);
    secret_.assign(key.bytes().begin(), key.bytes().end());
    key_.verifying = key.public_key();
  }
  key_.unblinding = scheme_.unblinding_key(secret_);
}

Blinded BlindKey::blind(std::size_t count) const {
  blind::Drafts drafts(count);
  for (blind::Draft& draft : drafts) {
    std::copy_n(random_message().begin(), draft.message.size(), draft.message.begin());
    std::copy_n(random_message().begin(), draft.seed.size(), draft.seed.begin());
  }
  return {drafts, scheme_.blind(key_, drafts)};
}

std::vector<Bytes> BlindKey::sign(std::span<const Bytes> blinded) const {
  return scheme_.sign(secret_, views_of(blinded));
}

Workload BlindKey::finish(const Blinded& blinded, std::span<const Bytes> replies) const {
  Workload workload;
  for (const Bytes& signature : scheme_.finish(key_, blinded.drafts, views_of(replies))) {
    const auto& message = blinded.drafts[workload.items.size()].message;
    workload.items.push_back({std::string(suite_alias(key_.suite)), key_.verifying,
                              Bytes(message.begin(), message.end()), signature});
  }
  workload.valid.assign(workload.items.size(), true);
  return workload;
}

}  // namespace pairgate::bench
