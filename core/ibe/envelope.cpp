// Our ciphertexts, in format 1: a header that wraps a random file key, and then the chunks.
// docs/reference/formats.md describes it.
#include "ibe/envelope.hpp"

#include <openssl/crypto.h>

#include "base/packing.hpp"
#include "ibe/chunks.hpp"
#include "ibe/identity.hpp"
#include "openssl/hkdf.hpp"
#include "openssl/sha256.hpp"

namespace pairgate::ibe {
namespace {

using openssl::Sha256;

constexpr std::string_view magic = "PGIBE";
constexpr std::uint8_t format = 1;
constexpr std::size_t file_key_size = 32;
constexpr std::size_t check_size = 16;

struct Header {
  Recipient recipient;
  Bytes wrapped;
  Bytes bytes{};  // all of it but the checks
  Bytes header_check{};
  Bytes data_check{};
};

Bytes packed(const Header& header) {
  Bytes out(magic.begin(), magic.end());
  out.push_back(format);
  put_field(out, view_of(header.recipient.key_name));
  put_number(out, header.recipient.key_version, 4);
  put_field(out, view_of(header.recipient.identity));
  put_field(out, header.wrapped);
  return out;
}

Header read_header(Input& input) {
  if (!input.starts_with(magic)) {
    throw DecryptionError(input.peek(1).empty() ? "the ciphertext is empty"
                                                : "it is not a Pairgate IBE ciphertext");
  }
  Unpacker in(input.peek(longest_header).subspan(magic.size()), "");
  const auto copy = [](ByteView bytes) { return Bytes(bytes.begin(), bytes.end()); };
  Header header;
  try {
    if (in.number(1) != format)
      throw DecryptionError("the ciphertext is in a newer release's format, or changed");
    header.recipient = {text_of(in.field()), static_cast<std::uint32_t>(in.number(4)),
                        text_of(in.field())};
    header.wrapped = copy(in.field());
    header.header_check = copy(in.take(check_size));
    header.data_check = copy(in.take(check_size));
  } catch (const std::invalid_argument&) {
    throw DecryptionError("the ciphertext is changed or cut off, in its header");
  }
  const auto& [key_name, key_version, identity] = header.recipient;
  if (!is_identity(key_name) || key_version == 0 || !is_identity(identity))
    throw DecryptionError("the ciphertext is changed, in its header");
  header.bytes = packed(header);
  input.take(header.bytes.size() + 2 * check_size);
  return header;
}

Sha256::Digest header_digest(ByteView header) { return Sha256().add(header).finish(); }

Sha256::Digest digest_with_data(ByteView header, ByteView associated_data) {
  return Sha256().add(header_digest(header)).add(associated_data).finish();
}

// The two checks bind the file key, and tell a changed header from other associated data.
Bytes check_of(ByteView file_key, ByteView salt, std::string_view info) {
  Bytes out(check_size);
  openssl::hkdf_sha256(out, file_key, salt, view_of(info));
  return out;
}

Bytes header_check(ByteView file_key, ByteView header) {
  return check_of(file_key, header_digest(header), "header");
}

Bytes data_check(ByteView file_key, ByteView data_digest) {
  return check_of(file_key, data_digest, "associated data");
}

bool differ(const Bytes& a, const Bytes& b) {
  return CRYPTO_memcmp(a.data(), b.data(), check_size) != 0;
}

std::string described(const Recipient& recipient) {
  return '"' + recipient.identity + "\" under version " + std::to_string(recipient.key_version) +
         " of \"" + recipient.key_name + '"';
}

bool is_bound(ByteView file_key, const Header& header) {
  return !differ(header_check(file_key, header.bytes), header.header_check);
}

// Throws std::invalid_argument if the key is not for encryption.
Suite suite_of(const IdentityKey& key) { return target_of(key.master(), key.identity()).suite; }

SecretBytes unwrapped(Suite suite, const IdentityKey& key, const Header& header) {
  const Recipient own{key.master().key_name, key.master().key_version, key.identity()};
  // The names are only labels: a master key may have been imported under another.
  auto file_key = unwrap(suite, key.secret(), header.wrapped, file_key_size);
  if (!file_key && described(header.recipient) == described(own)) {
    throw DecryptionError(
        "the ciphertext is changed, or is for another server's master key of the same name");
  }
  if (!file_key) {
    throw DecryptionError("the ciphertext is for " + described(header.recipient) +
                          ", but the key is for " + described(own));
  }
  if (!is_bound(*file_key, header) || header.recipient.identity != key.identity())
    throw DecryptionError("the ciphertext is changed, in its header");
  return std::move(*file_key);
}

void require_data(ByteView file_key, const Header& header, ByteView data_digest) {
  if (differ(data_check(file_key, data_digest), header.data_check)) {
    throw DecryptionError(
        "the associated data is not what it was encrypted with, or the ciphertext is changed");
  }
}

void open_payload(ByteView file_key, const Header& header, Input& input,
                  const ByteWriter& plaintext, ByteView associated_data) {
  const Sha256::Digest digest = digest_with_data(header.bytes, associated_data);
  require_data(file_key, header, digest);
  open_chunks(file_key, digest, input, plaintext);
}

}  // namespace

struct FileKey::State {
  MasterKey master;
  SecretBytes secret;
};

FileKey::FileKey(MasterKey master, ByteView secret) {
  if (secret.size() != file_key_size) throw std::invalid_argument("a file key has 32 bytes");
  state_ = std::make_shared<const State>(
      State{std::move(master), SecretBytes(secret.begin(), secret.end())});
}

const MasterKey& FileKey::master() const { return state_->master; }
ByteView FileKey::secret() const { return state_->secret; }

ByteView header_of(ByteView ciphertext) {
  Input input(reader_of(ciphertext));
  return ciphertext.first(read_header(input).bytes.size() + 2 * check_size);
}

Bytes data_digest_of(ByteView ciphertext, ByteView associated_data) {
  Input input(reader_of(ciphertext));
  const Sha256::Digest digest = digest_with_data(read_header(input).bytes, associated_data);
  return {digest.begin(), digest.end()};
}

FileKey file_key_of(const IdentityKey& key, ByteView ciphertext, ByteView data_digest) {
  Input input(reader_of(ciphertext));
  const Header header = read_header(input);
  const SecretBytes file_key = unwrapped(suite_of(key), key, header);
  require_data(file_key, header, data_digest);
  return {key.master(), file_key};
}

Recipient recipient_of(ByteView ciphertext) {
  Input input(reader_of(ciphertext));
  return read_header(input).recipient;
}

void encrypt(const MasterKey& key, std::string_view identity, const ByteReader& plaintext,
             const ByteWriter& ciphertext, ByteView associated_data) {
  const SecretBytes file_key = random_secret(file_key_size);
  Bytes header = packed({{key.key_name, key.key_version, std::string(identity)},
                         wrap(target_of(key, identity), file_key, random_secret(file_key_size))});
  const Sha256::Digest digest = digest_with_data(header, associated_data);
  put_bytes(header, header_check(file_key, header));
  put_bytes(header, data_check(file_key, digest));
  ciphertext(header);
  Input input(plaintext);
  seal_chunks(file_key, digest, input, ciphertext);
}

void decrypt(const IdentityKey& key, const ByteReader& ciphertext, const ByteWriter& plaintext,
             ByteView associated_data) {
  const Suite suite = suite_of(key);
  Input input(ciphertext);
  const Header header = read_header(input);
  open_payload(unwrapped(suite, key, header), header, input, plaintext, associated_data);
}

void decrypt(const FileKey& key, const ByteReader& ciphertext, const ByteWriter& plaintext,
             ByteView associated_data) {
  Input input(ciphertext);
  const Header header = read_header(input);
  if (!is_bound(key.secret(), header))
    throw DecryptionError("the ciphertext is changed in its header, or the file key is another's");
  open_payload(key.secret(), header, input, plaintext, associated_data);
}

Bytes encrypt(const MasterKey& key, std::string_view identity, ByteView plaintext,
              ByteView associated_data) {
  Bytes out;
  const ByteWriter append = [&](ByteView piece) { put_bytes(out, piece); };
  encrypt(key, identity, reader_of(plaintext), append, associated_data);
  return out;
}

Bytes decrypt(const IdentityKey& key, ByteView ciphertext, ByteView associated_data) {
  SecretBytes out;
  out.reserve(ciphertext.size());
  const ByteWriter append = [&](ByteView piece) { put_bytes(out, piece); };
  decrypt(key, reader_of(ciphertext), append, associated_data);
  return {out.begin(), out.end()};
}

}  // namespace pairgate::ibe
