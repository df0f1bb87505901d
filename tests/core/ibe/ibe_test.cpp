#include "pairgate/ibe.hpp"

#include "core/support/pieces.hpp"
#include "ibe/age.hpp"
#include "ibe/boneh_franklin.hpp"
#include "ibe/envelope.hpp"
#include "ibe/input.hpp"
#include "ibe/timelock.hpp"
#include "openssl/sha256.hpp"
#include "pairgate/bls.hpp"
#include "support/catch.hpp"
#include "support/hex.hpp"
#include "support/seeded.hpp"
#include "support/thrown.hpp"

namespace pairgate::test {
namespace {

constexpr std::size_t chunk = 64 << 10;
constexpr std::size_t tag = 16;

struct Authority {
  explicit Authority(Suite suite = Suite::g1_basic) : secret(bls::SecretKey::generate(suite)) {}

  ibe::MasterKey master() const { return {"mail", 1, secret.suite(), {}, secret.public_key()}; }
  ibe::IdentityKey key_of(const std::string& identity) const {
    return {master(), identity, secret.sign(bytes_of(identity))};
  }

  // As a drand network.
  timelock::Chain chain() const {
    const bool in_g1 = secret.suite() == Suite::g1_basic;
    return {in_g1 ? "bls-unchained-g1-rfc9380" : "pedersen-bls-unchained",
            secret.public_key(),
            3,
            1000,
            Bytes(32),
            "test"};
  }
  Bytes beacon(std::uint8_t round) const {
    return secret.sign(openssl::Sha256().add(Bytes{0, 0, 0, 0, 0, 0, 0, round}).finish());
  }
  Bytes lock(ByteView plaintext, timelock::Form form) const {
    return filtered(plaintext, [&](const auto& in, const ByteWriter& out) {
      timelock::encrypt(chain(), 7, form, in, out);
    });
  }

  bls::SecretKey secret;
};

Bytes unlock(ByteView file, ByteView signature) {
  return filtered(
      file, [&](const auto& in, const ByteWriter& out) { timelock::decrypt(signature, in, out); });
}

std::string replaced(const Bytes& text, const std::string& from, const std::string& to) {
  std::string out(text.begin(), text.end());
  for (std::size_t at = 0; (at = out.find(from, at)) != std::string::npos; at += to.size())
    out.replace(at, from.size(), to);
  return out;
}

// Every file that differs in one bit of a byte, and every proper prefix.
template <class Open>
void check_no_change_opens(const Bytes& file, Open open) {
  Seeded random;
  for (std::size_t i = 0; i < file.size(); ++i) {
    CAPTURE(i);
    Bytes changed = file;
    changed[i] ^= static_cast<std::uint8_t>(1 << random.below(8));
    CHECK_THROWS_AS(open(changed), DecryptionError);
    CHECK_THROWS_AS(open(ByteView(file).first(i)), DecryptionError);
  }
}

}  // namespace

TEST_CASE("IBE and timelock return a message of any length round a chunk's") {
  Seeded random;
  const Authority authority(GENERATE(Suite::g1_basic, Suite::g2_basic));
  const ibe::IdentityKey key = authority.key_of("zoë@example.org");
  for (const std::size_t size :
       {std::size_t{0}, std::size_t{1}, chunk - 1, chunk, chunk + 1, 3 * chunk}) {
    CAPTURE(size);
    const Bytes message = random.bytes(size);
    const Bytes sealed =
        ibe::encrypt(authority.master(), key.identity(), message, bytes_of("data"));
    const auto open = [&](const auto& in, const ByteWriter& out) {
      ibe::decrypt(key, in, out, bytes_of("data"));
    };
    CHECK((filtered(sealed, open) == message));
    for (const auto form : {timelock::Form::binary, timelock::Form::armored})
      CHECK((unlock(authority.lock(message, form), authority.beacon(7)) == message));
  }
}

TEST_CASE("no changed or shortened ciphertext opens") {
  const Authority authority;
  const ibe::IdentityKey key = authority.key_of("ann");
  const Bytes message = bytes_of("hello");
  const Bytes sealed = ibe::encrypt(authority.master(), "ann", message);
  REQUIRE(ibe::decrypt(key, sealed) == message);
  CHECK(sealed != ibe::encrypt(authority.master(), "ann", message));
  check_no_change_opens(sealed, [&](ByteView file) { ibe::decrypt(key, file); });
  const Bytes beacon = authority.beacon(7);
  check_no_change_opens(authority.lock(message, timelock::Form::binary),
                        [&](ByteView file) { unlock(file, beacon); });
}

TEST_CASE("chunks cannot be dropped, swapped or added") {
  const Authority authority;
  const ibe::IdentityKey key = authority.key_of("ann");
  const Bytes sealed = ibe::encrypt(authority.master(), "ann", Seeded().bytes(3 * chunk));
  const auto fault = [&](ByteView file) {
    return complaint<DecryptionError>([&] { ibe::decrypt(key, file); });
  };
  constexpr std::ptrdiff_t stride = chunk + tag;
  CHECK(fault(ByteView(sealed).first(sealed.size() - stride)) == "the ciphertext is cut off");
  CHECK(fault(ByteView(sealed).first(sealed.size() - 3 * stride)) == "the ciphertext is cut off");
  Bytes longer = sealed;
  longer.push_back(0);
  CHECK_HAS(fault(longer), "past its end");
  Bytes swapped = sealed;
  std::swap_ranges(swapped.end() - 3 * stride, swapped.end() - 2 * stride,
                   swapped.end() - 2 * stride);
  CHECK_HAS(fault(swapped), "chunk number 1");
}

TEST_CASE("a ciphertext that does not open says why") {
  const Authority authority;
  const Bytes sealed =
      ibe::encrypt(authority.master(), "ann", bytes_of("hello"), bytes_of("order 1"));
  const auto fault = [&](const ibe::IdentityKey& key, std::string_view data) {
    return complaint<DecryptionError>([&] { ibe::decrypt(key, sealed, bytes_of(data)); });
  };
  CHECK_HAS(fault(authority.key_of("Ann"), "order 1"),
            "is for \"ann\" under version 1 of \"mail\", but the key is for \"Ann\"");
  CHECK_HAS(fault(Authority().key_of("ann"), "order 1"), "another server's");
  CHECK_HAS(fault(Authority(Suite::g2_basic).key_of("ann"), "order 1"), "another server's");
  CHECK_HAS(fault(authority.key_of("ann"), "order 2"), "associated data");
  CHECK_HAS(fault(authority.key_of("ann"), ""), "associated data");
  CHECK(ibe::recipient_of(sealed).identity == "ann");
}

TEST_CASE("unwrapping refuses a changed V or W, which plain Boneh-Franklin would decrypt") {
  const Authority authority;
  const Bytes identity = bytes_of("ann");
  const Bytes wrapped = ibe::wrap({Suite::g1_basic, {}, authority.secret.public_key(), identity},
                                  Bytes(32, 1), Bytes(32, 2));
  const Bytes key = authority.secret.sign(identity);
  CHECK(ibe::unwrap(Suite::g1_basic, key, wrapped, 32) == SecretBytes(32, 1));
  for (const std::size_t place : {96, 127, 128, 159}) {
    Bytes changed = wrapped;
    changed[place] ^= 1;
    CHECK_FALSE(ibe::unwrap(Suite::g1_basic, key, changed, 32).has_value());
  }
}

TEST_CASE("keys are checked as they are made, and survive their encodings") {
  const Authority authority(GENERATE(Suite::g1_basic, Suite::g2_basic));
  const ibe::IdentityKey key = authority.key_of("ann");
  const auto again = ibe::IdentityKey::decode(key.encoding());
  CHECK((again.identity() == "ann" && again.master() == authority.master()));
  CHECK(ibe::MasterKey::decode(authority.master().encode()) == authority.master());
  CHECK_HAS(complaint([&] { ibe::IdentityKey(authority.master(), "bob", key.secret()); }),
            "not this identity's");
  CHECK_HAS(complaint([&] { ibe::IdentityKey::decode(authority.master().encode()); }),
            "only encrypts");
  CHECK_HAS(complaint([&] { ibe::MasterKey::decode(key.encoding()); }), "not a master key");
  CHECK_HAS(complaint([&] { ibe::IdentityKey::decode(key.encoding().first(40)); }), "cut short");

  ibe::MasterKey infinite = authority.master();
  infinite.public_key.assign(infinite.public_key.size(), 0);
  infinite.public_key[0] = 0xc0;
  CHECK_HAS(complaint([&] { ibe::encrypt(infinite, "ann", Bytes()); }), "not a public key");
  for (const std::string& identity :
       std::vector<std::string>{"", "a\n", "\xe9", "\xc0\xaf", "\xc2\x85", "\xed\xa0\x80",
                                "\xf4\x90\x80\x80", std::string(1025, 'a')})
    CHECK_HAS(complaint([&] { ibe::encrypt(authority.master(), identity, Bytes()); }),
              "an identity is");
  const std::string longest = std::string(1020, 'a') + "🔑";
  CHECK(ibe::decrypt(authority.key_of(longest),
                     ibe::encrypt(authority.master(), longest, Bytes{7})) == Bytes{7});
}

TEST_CASE("a ciphertext in format 1 opens") {
  const auto key = ibe::IdentityKey::decode(from_hex(
      "5047494b0100046d61696c00000001002b424c535f5349475f424c53313233383147315f584d443a5348412d32"
      "35365f535357555f524f5f4e554c5f0000006096c50e5f5a95375b77b48bf10e1045c540115f1bc9879b1c1965"
      "0555f831edae18ccfa90a882949beaf7dbf2b16ef93e15b09c288b3b16eb7b14b1f9357b10d2eeaae492404589"
      "4c0c94e8d8cee54cde1b613ac2b59516d3403e781b8ec501b10003616e6e0030a7e834a383a411c95ce8406e91"
      "0b7e1f5515a71aeabfdd6d992fe4a2127fc3f473a950bc2e6d8931cb23adb18da5ba4f"));
  const Bytes sealed = from_hex(
      "50474942450100046d61696c000000010003616e6e00a08bcd1ad8da4cbf951c4865bbcb7e4967efee32005492"
      "67cde4899b2737444e628bc365995913d4548858a3a46cf87bb407217278c2f8f38aa91d37be20b4598f750355"
      "99c153d2bd149eb24fdad6d3a78599da6d6e93df9f0671b1f7377d257a61a32e31d49830b9077d9811737af4c1"
      "19da9e9b064385279dafd14e11bf01ed3e04dedeb87b9291879237b6db375c777028f795c5ea66e4203d676dac"
      "add23338510ddafd9c4fa6c184f9eaf178a15ae18c9b59a2a556e064203d6396f9f7d0dc51066cb74a98ecd9e8"
      "2e93eab3bd67f45979ace9");
  CHECK(ibe::decrypt(key, sealed, bytes_of("data")) == bytes_of("hello"));
}

TEST_CASE("armour opens as editors and shells save it, and not when it is changed") {
  const Authority authority;
  const Bytes beacon = authority.beacon(7);
  // Every length of the last line.
  for (std::size_t size = 0; size < 48; ++size)
    CHECK(unlock(authority.lock(Bytes(size, 9), timelock::Form::armored), beacon) ==
          Bytes(size, 9));

  const Bytes message(100, 1);
  const Bytes file = authority.lock(message, timelock::Form::armored);
  const std::string text(file.begin(), file.end());
  for (const std::string& saved : {replaced(file, "\n", "\r\n"), "\xef\xbb\xbf" + text,
                                   "\n \t" + text + "\n\n", text.substr(0, text.size() - 1)})
    CHECK(unlock(bytes_of(saved), beacon) == message);
  for (const std::string& spoiled :
       {"note\n" + text, text + "note", replaced(file, "\n", "\n\n"), replaced(file, "\n", " \n"),
        replaced(file, "END", "FIN"), text.substr(0, text.rfind("-----END"))})
    CHECK_THROWS_AS(unlock(bytes_of(spoiled), beacon), DecryptionError);
}

TEST_CASE("armour has no empty line, even after a full one") {
  const Authority authority;
  const std::size_t overhead = authority.lock({}, timelock::Form::binary).size();
  const Bytes message(48 - overhead % 48, 9);
  const Bytes file = authority.lock(message, timelock::Form::armored);
  REQUIRE(unlock(file, authority.beacon(7)) == message);
  const std::string spoiled = replaced(file, "-----END", "\n-----END");
  CHECK_THROWS_AS(unlock(bytes_of(spoiled), authority.beacon(7)), DecryptionError);
}

TEST_CASE("a file that names quicknet opens only with quicknet's beacon") {
  const Authority impostor(GENERATE(Suite::g1_basic, Suite::g2_basic));
  const Bytes file_key(age::file_key_size, 1);
  const auto round = openssl::Sha256().add(Bytes{0, 0, 0, 0, 0, 0, 0, 7}).finish();
  const Bytes wrapped =
      ibe::wrap({impostor.secret.suite(), {}, impostor.secret.public_key(), round}, file_key,
                Bytes(file_key.size(), 2));
  const auto open_as = [&](const timelock::Chain& chain) {
    const Bytes file = filtered(Bytes{5}, [&](const auto& in, const ByteWriter& out) {
      age::write({{"tlock", "7", to_hex(chain.hash())}, wrapped}, file_key, in, out);
    });
    return unlock(file, impostor.beacon(7));
  };
  CHECK(open_as(impostor.chain()) == Bytes{5});
  CHECK_HAS(complaint<DecryptionError>([&] { open_as(timelock::quicknet()); }),
            "not that of round 7");
}

TEST_CASE("a timelock file's round and chain have one spelling") {
  const Authority writer;
  const Bytes file_key(age::file_key_size, 1);
  const auto identity = openssl::Sha256().add(Bytes{0, 0, 0, 0, 0, 0, 0, 7}).finish();
  const Bytes wrapped = ibe::wrap({Suite::g1_basic, {}, writer.secret.public_key(), identity},
                                  file_key, Bytes(file_key.size(), 2));
  const auto open = [&](const std::vector<std::string>& arguments, const timelock::Chain* chain) {
    const Bytes file = filtered(Bytes{5}, [&](const auto& in, const ByteWriter& out) {
      age::write({arguments, wrapped}, file_key, in, out);
    });
    return timelock::decrypt(writer.beacon(7), ibe::reader_of(file), [](ByteView) {}, chain);
  };
  const timelock::Chain chain = writer.chain();
  const auto fault = [&](const std::string& round, const std::string& hash,
                         const timelock::Chain* given = nullptr) {
    return complaint<DecryptionError>([&] { open({"tlock", round, hash}, given); });
  };
  const std::string own = to_hex(chain.hash());
  const std::string quick = to_hex(timelock::quicknet().hash());
  for (const std::string& hash :
       {replaced(bytes_of(quick), "d", "D"), "0x" + quick, quick + "00", quick + '.',
        quick.substr(2), quick.substr(1) + 'l', std::string("quicknet")}) {
    CAPTURE(hash);
    CHECK_HAS(fault("7", hash), "header is malformed");
  }
  for (const char* round : {"07", "+7", "-7", "7.0", "0x7", "0", "18446744073709551623"}) {
    CAPTURE(round);
    CHECK_HAS(fault(round, own), "header is malformed");
  }
  CHECK_HAS(complaint<DecryptionError>([&] { open({"tlock", "7"}, nullptr); }), "malformed");
  CHECK_HAS(complaint<DecryptionError>([&] { open({"tlock", "7", own, "x"}, nullptr); }),
            "malformed");

  CHECK_FALSE(open({"tlock", "7", own}, nullptr).is_checked);
  CHECK(open({"tlock", "7", own}, &chain).is_checked);
  CHECK_HAS(fault("8", own, &chain), "not that of round 8");
  CHECK_HAS(fault("7", own, &timelock::quicknet()), "not to the chain that was given");
}

TEST_CASE("a file key comes from a whole header, and opens that file alone") {
  const Authority authority(GENERATE(Suite::g1_basic, Suite::g2_basic));
  const Bytes message = bytes_of("hello");
  const Bytes file = ibe::encrypt(authority.master(), "ann", message, bytes_of("ad"));
  const ByteView header = ibe::header_of(file);
  CHECK(header.size() == file.size() - message.size() - tag);
  const Bytes digest = ibe::data_digest_of(header, bytes_of("ad"));
  for (const Bytes& guess : {ibe::data_digest_of(header, bytes_of("da")), Bytes(32), Bytes()}) {
    CHECK_HAS(complaint<DecryptionError>(
                  [&] { ibe::file_key_of(authority.key_of("ann"), header, guess); }),
              "associated data");
  }
  const ibe::FileKey key = ibe::file_key_of(authority.key_of("ann"), header, digest);
  const auto open = [&](ByteView bytes, const std::string& data = "ad") {
    return filtered(bytes, [&](const auto& in, const ByteWriter& out) {
      ibe::decrypt(key, in, out, bytes_of(data));
    });
  };
  CHECK(open(file) == message);
  check_no_change_opens(file, open);
  CHECK_THROWS_AS(open(file, ""), DecryptionError);
  CHECK_THROWS_AS(open(ibe::encrypt(authority.master(), "ann", message, bytes_of("ad"))),
                  DecryptionError);
  CHECK_THROWS_AS(ibe::file_key_of(authority.key_of("bob"), header, digest), DecryptionError);
  CHECK_THROWS_AS(
      ibe::file_key_of(authority.key_of("ann"), bytes_of(replaced(file, "mail", "mall")), digest),
      DecryptionError);
}

TEST_CASE("only a chain's first lock opens a timelock file") {
  const Authority writer;
  const timelock::Chain chain = writer.chain();
  const std::string own = to_hex(chain.hash());
  const Bytes file_key(age::file_key_size, 1);
  const auto identity = openssl::Sha256().add(Bytes{0, 0, 0, 0, 0, 0, 0, 7}).finish();
  const Bytes wrapped = ibe::wrap({Suite::g1_basic, {}, writer.secret.public_key(), identity},
                                  file_key, Bytes(file_key.size(), 2));
  const timelock::Chain* given = GENERATE(false, true) ? &chain : nullptr;
  const auto open_after_lock_to = [&](const std::string& hash) {
    // The writer takes one stanza, so a whole other one goes before its type.
    const std::string first = "tlock 99999999 " + hash + "\nAAAA\n-> ";
    const Bytes file = filtered(Bytes{5}, [&](const auto& in, const ByteWriter& out) {
      age::write({{first + "tlock", "7", own}, wrapped}, file_key, in, out);
    });
    return timelock::decrypt(writer.beacon(7), ibe::reader_of(file), [](ByteView) {}, given);
  };
  CHECK(open_after_lock_to(std::string(64, '0')).round == 7);
  CHECK_HAS(complaint<DecryptionError>([&] { open_after_lock_to(own); }),
            "not that of round 99999999");
}

TEST_CASE("a timelock file names what it needs") {
  const Authority authority;
  const Bytes file = authority.lock(bytes_of("hello"), timelock::Form::binary);
  const auto fault = [](ByteView bytes, ByteView signature) {
    return complaint<DecryptionError>([&] { unlock(bytes, signature); });
  };
  CHECK_HAS(fault(file, authority.beacon(8)),
            "round 7 of the chain " + to_hex(authority.chain().hash()));
  CHECK_HAS(fault(file, Authority(Suite::g2_basic).beacon(7)), "round 7");
  CHECK_HAS(fault(file, Bytes(47)), "48 or 96 bytes");
  CHECK_HAS(fault(file, Bytes(48, 0xff)), "malformed");
  CHECK_HAS(fault(bytes_of(replaced(file, "tlock", "X25519")), authority.beacon(7)),
            "not a timelock file");
  CHECK_HAS(fault(bytes_of(replaced(file, "\n", "\r\n")), authority.beacon(7)), "line ends");
  CHECK_HAS(
      fault(bytes_of("age-encryption.org/v1\n-> " + std::string(chunk, 'a')), authority.beacon(7)),
      "64 KiB");

  const timelock::Chain chain = authority.chain();
  CHECK(std::vector{chain.round_at(0), chain.round_at(1000), chain.round_at(1001),
                    chain.round_at(1003),
                    chain.round_at(1004)} == std::vector<std::uint64_t>{1, 1, 2, 2, 3});
}

}  // namespace pairgate::test
