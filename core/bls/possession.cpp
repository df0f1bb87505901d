// Proofs of possession: draft-irtf-cfrg-bls-signature-05, §3.3.2 and §3.3.3. A proof is a signature
// on the compressed public key, under a domain tag of its own.
#include "pairgate/bls.hpp"
#include "suites/suites.hpp"

namespace pairgate::bls {
namespace {

std::string proof_tag(Suite suite) {
  const suites::SuiteInfo& info = suites::suite_info(suite);
  if (info.variant != suites::Variant::possession) {
    throw std::invalid_argument("proofs of possession belong to the pop suites, not to " +
                                std::string(info.alias));
  }
  return info.proof_tag();
}

// A malformed key gives infinity here, and verification then refuses the key itself.
Bytes compressed_key(Suite suite, ByteView public_key) {
  const suites::SuiteInfo& info = suites::bls_info(suite);
  if (public_key.size() == info.key_format().size()) return {public_key.begin(), public_key.end()};
  return info.with_groups([&](const auto& /*signatures*/, const auto& keys) {
    return keys.encoding(keys.parse_vartime(public_key).value);
  });
}

}  // namespace

Bytes SecretKey::prove_possession() const { return sign(public_key(), proof_tag(suite())); }

Verdict verify_possession(Suite suite, ByteView public_key, ByteView proof) {
  return verify({.suite = std::string(suite_id(suite)),
                 .public_key = {public_key.begin(), public_key.end()},
                 .message = compressed_key(suite, public_key),
                 .signature = {proof.begin(), proof.end()},
                 .dst = proof_tag(suite)});
}

}  // namespace pairgate::bls
