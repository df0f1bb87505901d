#include "ibe/age.hpp"

#include <openssl/crypto.h>
#include <openssl/evp.h>

#include "base/packing.hpp"
#include "ibe/armor.hpp"
#include "ibe/chunks.hpp"
#include "openssl/hkdf.hpp"
#include "openssl/objects.hpp"
#include "openssl/sha256.hpp"

namespace pairgate::age {
namespace {

using ibe::Padding;

constexpr std::string_view version_line = "age-encryption.org/v1";
constexpr std::string_view stanza_mark = "-> ";
constexpr std::string_view mac_mark = "--- ";
constexpr std::size_t nonce_size = 16;
constexpr std::size_t longest_header = 64 << 10;

// `text` is the header as far as the three dashes.
openssl::Sha256::Digest mac_of(ByteView file_key, std::string_view text) {
  Wiped<openssl::Sha256::Digest> key;
  openssl::hkdf_sha256(key.value, file_key, {}, view_of("header"));
  openssl::Sha256::Digest mac;
  openssl::require(
      EVP_Q_mac(nullptr, "HMAC", nullptr, "SHA256", nullptr, key.value.data(), key.value.size(),
                view_of(text).data(), text.size(), mac.data(), mac.size(), nullptr) != nullptr,
      "HMAC");
  return mac;
}

class HeaderReader {
 public:
  explicit HeaderReader(ibe::Input& input) : input_(input) {
    const std::string version = next_line();
    if (version == std::string(version_line) + '\r') {
      throw DecryptionError(
          "its line ends were changed as if it were text; only an armoured file survives that");
    }
    if (version != version_line) throw DecryptionError("it is not an age file of version 1");
    std::string line = next_line();
    for (; line.starts_with(stanza_mark); line = next_line()) read_stanza(line);
    require(line.starts_with(mac_mark));
    mac_ = decoded(line.substr(mac_mark.size()));
    require(mac_.size() == openssl::Sha256::Digest().size());
    text_.resize(text_.size() - line.size() - 1 + mac_mark.size() - 1);
  }

  std::span<const Stanza> stanzas() const { return stanzas_; }

  void authenticate(ByteView file_key) const {
    require(CRYPTO_memcmp(mac_of(file_key, text_).data(), mac_.data(), mac_.size()) == 0);
  }

 private:
  static void require(bool holds) {
    if (!holds) throw DecryptionError("the ciphertext is changed or cut off, in its header");
  }

  static Bytes decoded(std::string_view text) {
    std::optional<Bytes> bytes = ibe::from_base64(text, Padding::without);
    require(bytes.has_value());
    return std::move(bytes).value_or(Bytes());
  }

  std::string next_line() {
    const std::string_view line = input_.take_line(longest_header - text_.size());
    text_ += line;
    if (text_.size() == longest_header)
      throw DecryptionError("its header is longer than the limit of 64 KiB");
    require(line.ends_with('\n'));
    return std::string(line.substr(0, line.size() - 1));
  }

  void read_stanza(std::string_view line) {
    Stanza stanza{{""}};
    for (const char c : line.substr(stanza_mark.size())) {
      require(c == ' ' ? !stanza.arguments.back().empty() : c > ' ' && c <= '~');
      if (c == ' ') {
        stanza.arguments.emplace_back();
      } else {
        stanza.arguments.back() += c;
      }
    }
    require(!stanza.arguments.back().empty());
    for (std::size_t columns = ibe::line_columns; columns == ibe::line_columns;) {
      const std::string body = next_line();
      columns = body.size();
      require(columns <= ibe::line_columns);
      put_bytes(stanza.body, decoded(body));
    }
    stanzas_.push_back(std::move(stanza));
  }

  ibe::Input& input_;
  std::string text_;
  std::vector<Stanza> stanzas_;
  Bytes mac_;
};

}  // namespace

void write(const Stanza& stanza, ByteView file_key, const ByteReader& plaintext,
           const ByteWriter& out) {
  std::string header = std::string(version_line) + "\n->";
  for (const std::string& argument : stanza.arguments) header += ' ' + argument;
  const std::string body = ibe::to_base64(stanza.body, Padding::without);
  // The last line is short, or else empty.
  for (std::size_t at = 0; at <= body.size(); at += ibe::line_columns)
    header += '\n' + body.substr(at, ibe::line_columns);
  header += "\n---";
  header += ' ' + ibe::to_base64(mac_of(file_key, header), Padding::without) + '\n';
  out(view_of(header));

  const SecretBytes nonce = ibe::random_secret(nonce_size);
  out(nonce);
  ibe::Input input(plaintext);
  ibe::seal_chunks(file_key, nonce, input, out);
}

void read(const ByteReader& file, const Unwrap& unwrap, const ByteWriter& plaintext) {
  ibe::Input input(file);
  const HeaderReader header(input);
  const SecretBytes file_key = unwrap(header.stanzas());
  header.authenticate(file_key);
  const ByteView nonce = input.take(nonce_size);
  if (nonce.size() < nonce_size) throw DecryptionError("the ciphertext is cut off");
  ibe::open_chunks(file_key, Bytes(nonce.begin(), nonce.end()), input, plaintext);
}

}  // namespace pairgate::age
