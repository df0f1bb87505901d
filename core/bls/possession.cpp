// Proofs of possession: draft-irtf-cfrg-bls-signature-05, §3.3.2 and §3.3.3. A proof is a signature
// on the compressed public key, under a domain tag of its own.
#include "bls/suites.hpp"
#include "pairgate/bls.hpp"

namespace pairgate::bls {
namespace {

std::string proof_tag(Suite suite) {
  const schemes::SuiteInfo& info = schemes::suite_info(suite);
  if (info.variant != schemes::Variant::possession) {
    throw std::invalid_argument("proofs of possession belong to the pop suites, not to " +
                                std::string(info.alias));
  }
  return info.proof_tag();
}

// A malformed key gives infinity here, and verification then refuses the key itself.
Bytes compressed_key(Suite suite, ByteView public_key) {
  const schemes::AnyPoints& keys = schemes::bls_info(suite).keys();
  if (public_key.size() == keys.size()) return {public_key.begin(), public_key.end()};
  return keys.encoding(keys.decode_vartime({&public_key, 1}, curve::SubgroupCheck::now)[0].value);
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
