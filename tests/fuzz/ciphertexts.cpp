#include "ibe/envelope.hpp"
#include "ibe/identity.hpp"
#include "pairgate/bls.hpp"
#include "streams.hpp"

namespace pairgate::fuzz {
namespace {

template <Suite InSuite>
const ibe::IdentityKey& identity_key() {
  static const ibe::IdentityKey key = [] {
    const auto master = bls::SecretKey::derive(InSuite, Bytes(32, 1));
    return ibe::IdentityKey({"mail", 1, InSuite, "tag", master.public_key()}, "zo\u00eb",
                            master.sign(to_bytes("zo\u00eb"), "tag"));
  }();
  return key;
}

template <Suite InSuite>
void encrypt_to_name(const ByteReader& in, const ByteWriter& out) {
  ibe::encrypt(identity_key<InSuite>().master(), identity_key<InSuite>().identity(), in, out);
}

template <Suite InSuite>
void decrypt_as_name(const ByteReader& in, const ByteWriter& out) {
  ibe::decrypt(identity_key<InSuite>(), in, out);
}

template <Suite InSuite>
Check ciphertext_check(std::string_view name) {
  const auto run = [](ByteView input) {
    const bool opens = check_decryption(input, decrypt_as_name<InSuite>);
    take_number(input);
    ibe::Recipient named;
    const bool names = !refuses<DecryptionError>([&] { named = ibe::recipient_of(input); });
    require(!names || ibe::is_identity(named.identity), "a recipient is an identity");
    require(!opens || named.identity == identity_key<InSuite>().identity(),
            "a file that opens names its reader");
    const bool gives_key = !refuses<DecryptionError>([&] {
      ibe::file_key_of(identity_key<InSuite>(), ibe::header_of(input),
                       ibe::data_digest_of(input, {}));
    });
    require(!opens || gives_key, "the header of a file that opens gives its key");
    return opens;
  };
  return {name, run, {joined({255}, test::filtered(known_plaintext(), encrypt_to_name<InSuite>))}};
}

bool check_master_key(ByteView input) {
  ibe::MasterKey key;
  if (refuses<std::invalid_argument>([&] { key = ibe::MasterKey::decode(input); })) return false;
  require(ibe::MasterKey::decode(key.encode()) == key, "a master key survives being written");
  Bytes file;
  if (refuses<std::invalid_argument>([&] { file = ibe::encrypt(key, "ann", known_plaintext()); }))
    return false;
  require(ibe::recipient_of(file).key_name == key.key_name, "a file names its master key");
  return true;
}

bool check_identity_key(ByteView input) {
  std::optional<ibe::IdentityKey> key;
  if (refuses<std::invalid_argument>([&] { key = ibe::IdentityKey::decode(input); }) || !key)
    return false;
  const Bytes file = ibe::encrypt(key->master(), key->identity(), known_plaintext());
  require(ibe::decrypt(ibe::IdentityKey::decode(key->encoding()), file) == known_plaintext(),
          "a key that is taken opens what is sent to it");
  return true;
}

}  // namespace

Target ciphertexts() {
  const ibe::IdentityKey& in_g1 = identity_key<Suite::g1_basic>();
  const ibe::IdentityKey& in_g2 = identity_key<Suite::g2_basic>();
  const auto round_trip = [](ByteView input) {
    return check_round_trip(input, encrypt_to_name<Suite::g1_basic>,
                            decrypt_as_name<Suite::g1_basic>);
  };
  return {ciphertext_check<Suite::g1_basic>("g1"),
          ciphertext_check<Suite::g2_basic>("g2"),
          {"round_trip", round_trip, round_trip_seeds()},
          {"master_key", check_master_key, {in_g1.master().encode(), in_g2.master().encode()}},
          {"identity_key",
           check_identity_key,
           {joined({}, in_g1.encoding()), joined({}, in_g2.encoding())}}};
}

}  // namespace pairgate::fuzz
