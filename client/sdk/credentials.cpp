#include "sdk/credentials.hpp"

#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/rand.h>

#include <algorithm>
#include <array>
#include <climits>
#include <memory>
#include <stdexcept>

#include "base/hex.hpp"
#include "base/wipe.hpp"

namespace pairgate::sdk {
namespace {

using Buffer = std::unique_ptr<BIO, decltype(&BIO_free)>;
using Certificate = std::unique_ptr<X509, decltype(&X509_free)>;
using Key = std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)>;

void require(bool succeeded, const char* action) {
  if (!succeeded) throw std::runtime_error(std::string("OpenSSL failed to ") + action);
}

Buffer reading(std::string_view text) {
  const int size = static_cast<int>(std::min<std::size_t>(text.size(), INT_MAX));
  Buffer buffer(BIO_new_mem_buf(text.empty() ? "" : text.data(), size), BIO_free);
  require(buffer != nullptr, "read PEM");
  return buffer;
}

template <class Write>
std::string written(Write write) {
  const Buffer buffer(BIO_new(BIO_s_secmem()), BIO_free);
  require(buffer && write(buffer.get()) == 1, "write PEM");
  char* text = nullptr;
  const long size = BIO_get_mem_data(buffer.get(), &text);
  return {text, static_cast<std::size_t>(size)};
}

// Left to itself, OpenSSL would ask on the terminal.
int no_passphrase(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) { return -1; }

Certificate next_certificate(const Buffer& text) {
  return {PEM_read_bio_X509(text.get(), nullptr, no_passphrase, nullptr), X509_free};
}

}  // namespace

void erase_secret(std::string& text) {
  wipe(text.data(), text.size());
  text.clear();
}

std::string random_token(std::string_view prefix) {
  Wiped<std::array<std::uint8_t, 32>> bytes;
  require(RAND_priv_bytes(bytes.value.data(), sizeof bytes.value) == 1, "give random bytes");
  std::string token(prefix);
  token.resize(prefix.size() + 2 * bytes.value.size());
  encode_hex(bytes.value, &token[prefix.size()]);
  return token;
}

std::string make_key_pair(std::string& private_key) {
  const Key key(EVP_EC_gen("P-256"), EVP_PKEY_free);
  require(key != nullptr, "make a key");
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
      PEM_read_bio_PrivateKey(reading(private_key).get(), nullptr, no_passphrase, nullptr),
      EVP_PKEY_free);
  const Certificate first = next_certificate(reading(certificate));
  const bool matches = key && first && X509_check_private_key(first.get(), key.get()) == 1;
  ERR_clear_error();
  if (!key) throw std::invalid_argument("the private key must be PEM, with no passphrase");
  if (!matches) throw std::invalid_argument("the private key is not the certificate's");
}

}  // namespace pairgate::sdk
