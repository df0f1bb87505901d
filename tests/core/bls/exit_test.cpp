// A good signature stays valid while the program's static objects are destroyed.
#include <openssl/crypto.h>

#include <cstdlib>

#include "pairgate/bls.hpp"

namespace {

using pairgate::Suite;

bool signs_and_verifies(Suite suite) {
  const auto key = pairgate::bls::SecretKey::from_bytes(suite, pairgate::Bytes(32, 1));
  const pairgate::Bytes message{1};
  const std::string name(suite_id(suite));
  return pairgate::bls::verify({name, key.public_key(), message, key.sign(message)}).valid;
}

void check() {
  if (!signs_and_verifies(Suite::g1_basic) || !signs_and_verifies(Suite::g2_basic)) std::abort();
}

}  // namespace

int main() {
  // Exit runs these in reverse: the library's statics, then the check, then OpenSSL's clean-up.
  if (OPENSSL_init_crypto(OPENSSL_INIT_LOAD_CONFIG, nullptr) != 1 || std::atexit(check) != 0) {
    return EXIT_FAILURE;
  }
  check();
}
