#include "tls/pem.hpp"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>

namespace pairgate::tls {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_file_bytes = 768 << 10;

// OpenSSL's default is to ask at the terminal.
int no_password(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*context*/) { return -1; }

auto source_of(std::string_view text) {
  return owned(BIO_new_mem_buf(text.empty() ? "" : text.data(), static_cast<int>(text.size())),
               BIO_free);
}

template <class Text, class Write>
Text written_by(Write write) {
  // This kind of buffer is wiped when freed.
  const auto target = owned(BIO_new(BIO_s_secmem()), BIO_free);
  write(target.get());
  char* text = nullptr;
  const auto size = BIO_get_mem_data(target.get(), &text);
  return Text(text, text + size);
}

// The content of the next block with this label, or nothing.
Bytes next_block(BIO* source, const char* label) {
  unsigned char* bytes = nullptr;
  long size = 0;
  if (PEM_bytes_read_bio(&bytes, &size, nullptr, label, source, no_password, nullptr) != 1)
    return {};
  const auto held = owned(bytes, [](void* memory) { OPENSSL_free(memory); });
  return {bytes, bytes + size};
}

Bytes first_block(std::string_view text, const char* label) {
  return next_block(source_of(text).get(), label);
}

void refuse_if_open(const fs::path& file, Readers allowed) {
  const bool group = allowed == Readers::group;
  const fs::perms barred = fs::perms::others_all | (group ? fs::perms::none : fs::perms::group_all);
  if ((fs::status(file).permissions() & barred) != fs::perms::none) {
    throw file_error(file, std::string("holds a private key, but is open to other users: run ") +
                               (group ? "\"chmod o=\"" : "\"chmod 600\"") + " on it");
  }
}

SecretText read_text(const fs::path& file) {
  // A pipe could not be read again, and might never end.
  std::error_code ignored;
  if (fs::is_other(file, ignored)) throw file_error(file, "is not a regular file");
  SecretText text = read_private(file, max_file_bytes);
  if (view(text).find('\0') != std::string_view::npos)
    throw file_error(file, "is DER, PKCS #12 or UTF-16: save it as PEM, in ASCII");
  return text;
}

}  // namespace

Chain parse_chain(std::string_view text) {
  const ErrorScope errors;
  const auto source = source_of(text);
  Chain chain;
  while (X509* const next = PEM_read_bio_X509(source.get(), nullptr, no_password, nullptr)) {
    chain.emplace_back(next, X509_free);
    if (!X509_get0_pubkey(next)) return {};
  }
  return ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE ? chain : Chain{};
}

Key parse_public_key(std::string_view text) {
  const auto der = first_block(text, PEM_STRING_PUBLIC);
  const unsigned char* next = der.data();
  return {der.empty() ? nullptr : d2i_PUBKEY(nullptr, &next, std::ssize(der)), EVP_PKEY_free};
}

Key parse_private_key(std::string_view text) {
  return {PEM_read_bio_PrivateKey(source_of(text).get(), nullptr, no_password, nullptr),
          EVP_PKEY_free};
}

std::string block_of(ByteView bytes, const char* label) {
  return written_by<std::string>([&](BIO* target) {
    require(PEM_write_bio(target, label, "", bytes.data(), std::ssize(bytes)) > 0);
  });
}

std::string to_pem(const Chain& chain) {
  return written_by<std::string>([&](BIO* target) {
    for (const Certificate& link : chain) require(PEM_write_bio_X509(target, link.get()) == 1);
  });
}

std::string public_pem(const Key& key) {
  return written_by<std::string>(
      [&](BIO* target) { require(PEM_write_bio_PUBKEY(target, key.get()) == 1); });
}

SecretText private_pem(const Key& key) {
  return written_by<SecretText>([&](BIO* target) {
    require(PEM_write_bio_PrivateKey(target, key.get(), nullptr, nullptr, 0, nullptr, nullptr) ==
            1);
  });
}

std::string sealed_pem(const Key& key, std::string_view passphrase) {
  return written_by<std::string>([&](BIO* target) {
    require(PEM_write_bio_PKCS8PrivateKey(target, key.get(), EVP_aes_256_cbc(), passphrase.data(),
                                          static_cast<int>(passphrase.size()), nullptr,
                                          nullptr) == 1);
  });
}

Key unseal_key(std::string_view text, std::string_view passphrase) {
  // PEM_read_bio_PrivateKey would also take a plain key, which anyone could have put there.
  const std::unique_ptr<X509_SIG, void (*)(X509_SIG*)> sealed(
      PEM_read_bio_PKCS8(source_of(text).get(), nullptr, no_password, nullptr), X509_SIG_free);
  if (!sealed) return {};
  const std::unique_ptr<PKCS8_PRIV_KEY_INFO, void (*)(PKCS8_PRIV_KEY_INFO*)> plain(
      PKCS8_decrypt(sealed.get(), passphrase.data(), static_cast<int>(passphrase.size())),
      PKCS8_PRIV_KEY_INFO_free);
  return {plain ? EVP_PKCS82PKEY(plain.get()) : nullptr, EVP_PKEY_free};
}

Chain read_chain(const fs::path& file) {
  Chain chain = parse_chain(view(read_text(file)));
  if (chain.empty()) throw file_error(file, "holds no PEM certificate, or a damaged one");
  return chain;
}

Key read_private_key(const fs::path& file, Readers allowed) {
  const SecretText content = read_text(file);
  const std::string_view text = view(content);
  Key key = parse_private_key(text);
  if (!key && text.find("ENCRYPTED") != std::string_view::npos)
    throw file_error(file, "is encrypted: save a plain copy with \"openssl pkey\"");
  if (!key) throw file_error(file, "holds no PEM private key, or a damaged one");
  refuse_if_open(file, allowed);
  return key;
}

std::vector<Bytes> read_private_blocks(const fs::path& file, const char* label) {
  const SecretText content = read_text(file);
  const auto source = source_of(view(content));
  std::vector<Bytes> blocks;
  for (Bytes block; !(block = next_block(source.get(), label)).empty();) blocks.push_back(block);
  if (blocks.empty()) throw file_error(file, "holds no PEM private key, or a damaged one");
  refuse_if_open(file, Readers::owner);
  return blocks;
}

std::invalid_argument file_error(const fs::path& file, const std::string& complaint) {
  return std::invalid_argument(quoted(file) + ' ' + complaint);
}

}  // namespace pairgate::tls
