#include "base/encoding.hpp"
#include "base/hex.hpp"
#include "base/text.hpp"
#include "cli/cipher/chain_file.hpp"
#include "cmdline/errors.hpp"
#include "ibe/age.hpp"
#include "ibe/armor.hpp"
#include "openssl/sha256.hpp"
#include "pairgate/bls.hpp"
#include "streams.hpp"

namespace pairgate::fuzz {
namespace {

const bls::SecretKey& network_key() {
  static const auto key = bls::SecretKey::derive(Suite::g1_basic, Bytes(32, 2));
  return key;
}

timelock::Chain own_chain() {
  timelock::Chain chain = timelock::quicknet();
  chain.public_key = network_key().public_key();
  return chain;
}

template <timelock::Form InForm>
void lock_file(const ByteReader& in, const ByteWriter& out) {
  timelock::encrypt(own_chain(), 7, InForm, in, out);
}

void unlock_file(const ByteReader& in, const ByteWriter& out) {
  static const Bytes beacon =
      network_key().sign(openssl::Sha256().add(Bytes{0, 0, 0, 0, 0, 0, 0, 7}).finish());
  timelock::decrypt(beacon, in, out);
}

// With a key that needs no pairing, the syntax gets many more tries.
void open_with_known_key(const ByteReader& in, const ByteWriter& out) {
  const auto unwrap = [](std::span<const age::Stanza>) {
    return SecretBytes(age::file_key_size, 3);
  };
  // As the command reads a file.
  const auto read_bytes = [&](std::span<char> bytes) {
    return in({reinterpret_cast<std::uint8_t*>(bytes.data()), bytes.size()});
  };
  TextDecoder decoder(read_bytes, "");
  const auto read_text = [&](std::span<std::uint8_t> text) {
    return decoder.read({reinterpret_cast<char*>(text.data()), text.size()});
  };
  try {
    age::read(ibe::unarmored(read_text), unwrap, out);
  } catch (const EncodingError& error) {
    throw DecryptionError(error.what());
  }
}

void seal_with_known_key(const ByteReader& in, const ByteWriter& out) {
  age::write({{"kind", "one", "two"}, Bytes(48, 4)}, Bytes(age::file_key_size, 3), in, out);
}

// A file as it is, armoured, and perhaps armoured in UTF-16.
std::vector<Bytes> in_each_form(const Filter& encrypt, bool with_wide) {
  const Bytes file = test::filtered(known_plaintext(), encrypt);
  const Bytes armored = test::filtered({}, [&](const ByteReader&, const ByteWriter& out) {
    ibe::write_armored(out, [&](const ByteWriter& inner) { inner(file); });
  });
  Bytes wide{0xff, 0xfe};
  for (const std::uint8_t byte : armored) wide.insert(wide.end(), {byte, 0});
  std::vector<Bytes> forms{joined({255}, file), joined({9}, armored)};
  if (with_wide) forms.push_back(joined({255}, wide));
  return forms;
}

bool check_chain(ByteView input) {
  timelock::Chain chain;
  if (refuses<cmdline::FileError>([&] { chain = cli::read_chain(saved(input)); })) return false;
  constexpr std::int64_t time = std::int64_t{1} << 41;
  const auto due =
      static_cast<std::int64_t>(chain.genesis_time + (chain.round_at(time) - 1) * chain.period);
  require(due >= time && due - chain.period < time, "a time's round is the first that is due");
  return !refuses<std::invalid_argument>([&] {
    timelock::encrypt(chain, 1, timelock::Form::binary, ibe::reader_of({}), [](ByteView) {});
  });
}

std::vector<Bytes> chain_seeds() {
  const timelock::Chain& chain = timelock::quicknet();
  const std::string shared =
      R"({"period":3,"genesis_time":1692803367,"public_key":")" + to_hex(chain.public_key) + "\",";
  const std::string seed = to_hex(chain.genesis_seed);
  return {to_bytes(shared + R"("scheme":"bls-unchained-on-g1","genesis_seed":")" + seed + "\"}"),
          to_bytes(shared + R"("schemeID":")" + chain.scheme + R"(","groupHash":")" + seed +
                   R"(","hash":")" + to_hex(chain.hash()) +
                   R"(","metadata":{"beaconID":"quicknet"}})")};
}

}  // namespace

Target timelock_files() {
  using timelock::Form;
  return {{"file", [](ByteView input) { return check_decryption(input, unlock_file); },
           in_each_form(lock_file<Form::binary>, /*with_wide=*/false)},
          {"age", [](ByteView input) { return check_decryption(input, open_with_known_key); },
           in_each_form(seal_with_known_key, /*with_wide=*/true)},
          {"round_trip",
           [](ByteView input) {
             return check_round_trip(input, lock_file<Form::armored>, unlock_file);
           },
           round_trip_seeds()},
          {"chain", check_chain, chain_seeds()}};
}

}  // namespace pairgate::fuzz
