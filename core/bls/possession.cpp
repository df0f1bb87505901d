// Proofs of possession: draft-irtf-cfrg-bls-signature-06, §3.3.2 and §3.3.3. A proof is a signature
// on the compressed public key, under a domain tag of its own.
#include "pairgate/bls.hpp"
#include "suites/suites.hpp"

namespace pairgate::bls {
namespace {

const suites::SuiteInfo& pop_info(Suite suite) {
  const suites::SuiteInfo& info = suites::suite_info(suite);
  if (info.variant != suites::Variant::possession) {
    throw std::invalid_argument("proofs of possession belong to the pop suites, not to " +
                                std::string(info.alias));
  }
  return info;
}

}  // namespace

Bytes SecretKey::prove_possession() const {
  return sign(public_key(), pop_info(suite()).proof_tag());
}

Verdict verify_possession(Suite suite, ByteView public_key, ByteView proof) {
  return verify({.suite = std::string(pop_info(suite).id),
                 .public_key = {public_key.begin(), public_key.end()},
                 .proof = Bytes(proof.begin(), proof.end())});
}

}  // namespace pairgate::bls
