#include "connection/credentials.hpp"

#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/pem.h>

#include <algorithm>
#include <array>
#include <climits>
#include <stdexcept>

#include "base/hex.hpp"
#include "base/wipe.hpp"
#include "openssl/objects.hpp"
#include "openssl/random.hpp"

namespace pairgate::wire {
namespace {

using openssl::require;
using Buffer = openssl::Owned<BIO, BIO_free>;
using Certificate = openssl::Owned<X509, X509_free>;
using Key = openssl::Owned<EVP_PKEY, EVP_PKEY_free>;

Buffer reading(std::string_view text) {
  const int size = static_cast<int>(std::min<std::size_t>(text.size(), INT_MAX));
  Buffer buffer(BIO_new_mem_buf(text.empty() ? "" : text.data(), size));
  require(buffer != nullptr, "a buffer of PEM");
  return buffer;
}

template <class Write>
std::string written(Write write) {
  const Buffer buffer(BIO_new(BIO_s_secmem()));
  require(buffer && write(buffer.get()) == 1, "PEM");
  char* text = nullptr;
  const long size = BIO_get_mem_data(buffer.get(), &text);
  return {text, static_cast<std::size_t>(size)};
}

// Left to itself, OpenSSL would ask on the terminal.
int no_passphrase(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) { return -1; }

Certificate next_certificate(const Buffer& text) {
  return Certificate(PEM_read_bio_X509(text.get(), nullptr, no_passphrase, nullptr));
}

}  // namespace

void erase_secret(std::string& text) {
  wipe(text.data(), text.size());
  text.clear();
}

std::string random_token(std::string_view prefix) {
  Wiped<std::array<std::uint8_t, 32>> bytes;
  openssl::fill_random(bytes.value);
  std::string token(prefix);
  token.resize(prefix.size() + 2 * bytes.value.size());
  encode_hex(bytes.value, &token[prefix.size()]);
  return token;
}

std::string make_key_pair(std::string& private_key) {
  const Key key(EVP_EC_gen("P-256"));
  require(key != nullptr, "a key");
  private_key = written([&](BIO* out) {
    return PEM_write_bio_PrivateKey(out, key.get(), nullptr, nullptr, 0, nullptr, nullptr);
  });
  return written([&](BIO* out) { return PEM_write_bio_PUBKEY(out, key.get()); });
}

std::string certificates_in(std::string_view text, const std::string& what) {
  const Buffer source = reading(text);
  std::string certificates;
  while (const Certificate certificate = next_certificate(source))
    certificates += written([&](BIO* out) { return PEM_write_bio_X509(out, certificate.get()); });
  const bool reached_end = ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE;
  ERR_clear_error();
  if (!reached_end) throw std::invalid_argument(what + " has a damaged certificate");
  if (certificates.empty())
    throw std::invalid_argument(what +
                                " has no \"-----BEGIN CERTIFICATE-----\" line: give it as PEM");
  return certificates;
}

void check_key_pair(std::string_view certificate, std::string_view private_key) {
  const Key key(
      PEM_read_bio_PrivateKey(reading(private_key).get(), nullptr, no_passphrase, nullptr));
  const Certificate first = next_certificate(reading(certificate));
  const bool matches = key && first && X509_check_private_key(first.get(), key.get()) == 1;
  ERR_clear_error();
  if (!key) throw std::invalid_argument("the private key must be PEM, with no passphrase");
  if (!matches) throw std::invalid_argument("the private key is not the certificate's");
}

}  // namespace pairgate::wire
