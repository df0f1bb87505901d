// Identity-based encryption, computed in this process: Boneh and Franklin's, in the form that is
// secure against chosen ciphertexts. Client gets the keys from a server.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "pairgate/types.hpp"

namespace pairgate {

// Fills some of the buffer, and returns how much. 0 means the end.
using ByteReader = std::function<std::size_t(std::span<std::uint8_t>)>;
using ByteWriter = std::function<void(ByteView)>;

// A ciphertext does not open: it is for another key, or it is changed or cut off.
class DecryptionError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

namespace ibe {

// An identity is from 1 to this many bytes of UTF-8, with no control characters. It is compared
// byte for byte, so "Ann" is not "ann".
inline constexpr std::size_t max_identity_bytes = 1024;

// The public half of one version of a server's ibe key, which encrypts to every identity; or of
// an agree key, for pairgate/agreement.hpp.
struct MasterKey {
  std::string key_name;
  std::uint32_t key_version = 0;
  Suite suite = Suite::g1_basic;
  std::string dst{};  // replaces the suite's domain tag, unless empty
  Bytes public_key{};

  Bytes encode() const;
  // Throws std::invalid_argument, naming the cause.
  static MasterKey decode(ByteView encoding);

  friend bool operator==(const MasterKey&, const MasterKey&) = default;
};

// Decrypts for one identity. Copies share the secret, which is wiped with the last of them.
class IdentityKey {
 public:
  // Both throw std::invalid_argument unless the secret is this identity's, under this master key.
  IdentityKey(MasterKey master, std::string identity, ByteView secret);
  static IdentityKey decode(ByteView encoding);

  const MasterKey& master() const;
  const std::string& identity() const;
  // These views end with the key. The encoding holds the secret, unencrypted.
  ByteView secret() const;
  ByteView encoding() const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

// The random key inside one ciphertext's header. It opens no other ciphertext, and shows nothing of
// the identity's key. Copies share the secret, which is wiped with the last of them.
class FileKey {
 public:
  // Throws std::invalid_argument unless the secret has 32 bytes.
  FileKey(MasterKey master, ByteView secret);

  const MasterKey& master() const;
  // The view ends with the key.
  ByteView secret() const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

// Which key opens a ciphertext. Anyone can read this, and only decryption shows it to be true.
struct Recipient {
  std::string key_name;
  std::uint32_t key_version = 0;
  std::string identity;
};

// The first 2,048 bytes are enough. Throws DecryptionError.
Recipient recipient_of(ByteView ciphertext);

// The associated data is not in the ciphertext, and decryption needs the same again. Encryption
// throws std::invalid_argument if the key or the identity is malformed.
Bytes encrypt(const MasterKey& key, std::string_view identity, ByteView plaintext,
              ByteView associated_data = {});
Bytes decrypt(const IdentityKey& key, ByteView ciphertext, ByteView associated_data = {});

// The same in constant memory. Each piece that decryption writes is authentic, but the plaintext is
// whole only if it returns.
void encrypt(const MasterKey& key, std::string_view identity, const ByteReader& plaintext,
             const ByteWriter& ciphertext, ByteView associated_data = {});
void decrypt(const IdentityKey& key, const ByteReader& ciphertext, const ByteWriter& plaintext,
             ByteView associated_data = {});
void decrypt(const FileKey& key, const ByteReader& ciphertext, const ByteWriter& plaintext,
             ByteView associated_data = {});

}  // namespace ibe
}  // namespace pairgate
