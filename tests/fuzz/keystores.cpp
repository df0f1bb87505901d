#include "base/password.hpp"
#include "harness.hpp"
#include "keystore/document.hpp"
#include "keystore/path.hpp"
#include "pairgate/keystore.hpp"
#include "secrets/box.hpp"
#include "support/keystore_writer.hpp"

namespace pairgate::fuzz {
namespace {

bool is_cheap(const keystore::Kdf& kdf) {
  if (const auto* scrypt = std::get_if<keystore::Scrypt>(&kdf.cost)) {
    require(scrypt->n * scrypt->r * scrypt->p <= keystore::Scrypt::most_work, "scrypt is bounded");
    return scrypt->n * scrypt->r * scrypt->p <= 512;
  }
  return std::get<keystore::Pbkdf2>(kdf.cost).c <= 100;
}

bool check_keystore(ByteView input) {
  static const test::Recipe recipe;
  keystore::Document document;
  if (refuses<std::invalid_argument>([&] { document = keystore::read_document(text_in(input)); }))
    return false;
  require(document.checksum.size() == 32 && document.iv.size() == 16 &&
              document.ciphertext.size() == keystore::secret_size,
          "a document's sizes are checked");
  return is_cheap(document.kdf) && !refuses<std::invalid_argument>([&] {
           const bls::SecretKey key = bls::open_keystore(text_in(input), recipe.password);
           // The format's checksum leaves out the IV.
           const bool iv_is_unchecked = !document.public_key && document.iv != Bytes(16, 0xff);
           require(iv_is_unchecked || text_in(key.bytes()) == text_in(recipe.secret),
                   "a changed keystore never gives another key");
         });
}

// A keystore that is written afresh has the right checksum, whatever it holds.
bool check_password(ByteView input) {
  test::Recipe recipe;
  const ByteView secret = take_field(input);
  std::copy_n(secret.begin(), std::min(secret.size(), recipe.secret.size()), recipe.secret.begin());
  const std::string_view password = text_in(input);
  if (refuses<std::invalid_argument>([&] {
        const auto prepared = prepare_password(password);
        recipe.password.assign(prepared.begin(), prepared.end());
      }))
    return false;
  const bool is_key = !refuses<std::invalid_argument>(
      [&] { bls::SecretKey::from_bytes(Suite::g2_pop, recipe.secret); });
  const bool opens = !refuses<std::invalid_argument>([&] {
    const bls::SecretKey key = bls::open_keystore(test::write_keystore(recipe).dump(), password);
    require(text_in(key.bytes()) == text_in(recipe.secret), "a keystore gives its secret");
  });
  require(opens == is_key, "a keystore opens if its secret is a key");
  return opens;
}

bool check_path(ByteView input) {
  std::vector<std::uint32_t> indices;
  if (refuses<std::invalid_argument>([&] { indices = keystore::parse_path(text_in(input)); }))
    return false;
  std::string plain = "m";
  for (const std::uint32_t index : indices) plain += '/' + std::to_string(index);
  require(keystore::parse_path(plain) == indices, "a path survives being written");
  require(std::ssize(indices) == std::count(input.begin(), input.end(), '/'), "no level is lost");
  return true;
}

const secrets::Box& fixed_box() {
  static const secrets::Box box(secrets::WrappingKey::from_hex(std::string(64, '1'), "the fuzzer"));
  return box;
}

bool check_box(ByteView input) {
  const auto plain = fixed_box().open(input, "label");
  require(!plain || text_in(*plain) == "secret", "a changed box never gives another value");
  return plain.has_value();
}

}  // namespace

Target keystores() {
  test::Json full = test::write_keystore({.kdf = "scrypt"});
  full["pubkey"] =
      test::to_hex(bls::SecretKey::from_bytes(Suite::g2_pop, test::Recipe().secret).public_key());
  full["path"] = "m/12381/60/0/0";
  return {{"keystore",
           check_keystore,
           {to_bytes(test::write_keystore().dump()), to_bytes("\ufeff" + full.dump(1))}},
          {"password", check_password, {to_bytes("\x01\x73\ufb01 e\u0301\u0323\U0001f511\r\n")}},
          {"box", check_box, {fixed_box().seal(to_bytes("secret"), "label")}},
          {"path", check_path, {to_bytes("m/12381/3600/0/0/4294967295")}}};
}

}  // namespace pairgate::fuzz
