#include "blind/blind.hpp"

#include "pairgate/bls.hpp"

namespace pairgate::blind {

const Scheme& scheme(Suite suite) {
  if (!suite_serves(suite, KeyPurpose::token))
    throw std::invalid_argument(
        "blind signatures are in rsa, and in the basic suites that sign in G1");
  return suite == Suite::rsa ? rsa_scheme() : bls_scheme(suite);
}

std::vector<Bytes> Scheme::finish(const PublicKey& key, const Drafts& drafts, Views replies) const {
  if (replies.size() != drafts.size())
    throw BadValue(std::min(replies.size(), drafts.size()), "is missing, or one too many");
  std::vector<Bytes> signatures = unblind(key, drafts, replies);

  std::vector<VerifyItem> items;
  items.reserve(drafts.size());
  for (const Draft& draft : drafts) {
    items.push_back({.suite = std::string(suite_alias(key.suite)),
                     .public_key = key.verifying,
                     .message = Bytes(draft.message.begin(), draft.message.end()),
                     .signature = signatures[items.size()],
                     .dst = key.dst});
  }
  const std::vector<Verdict> verdicts = bls::Verifier().verify_batch(items);
  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    if (!verdicts[i].valid) throw BadValue(i, "is not by the published key");
  }
  return signatures;
}

std::vector<Bytes> blind(const PublicKey& key, std::span<const Draft> drafts) {
  return scheme(key.suite).blind(key, {drafts.begin(), drafts.end()});
}

std::vector<Bytes> finish(const PublicKey& key, std::span<const Draft> drafts,
                          std::span<const Bytes> blind_signatures) {
  try {
    return scheme(key.suite).finish(
        key, {drafts.begin(), drafts.end()},
        std::vector<ByteView>(blind_signatures.begin(), blind_signatures.end()));
  } catch (const BadValue& fault) {
    throw std::invalid_argument("the signature at index " + std::to_string(fault.index()) + ' ' +
                                fault.what());
  }
}

}  // namespace pairgate::blind
