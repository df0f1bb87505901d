#include <cstdlib>

#include "base/files.hpp"
#include "folder.hpp"
#include "keys/reseal.hpp"
#include "support/catch.hpp"
#include "support/hex.hpp"
#include "support/present.hpp"

namespace pairgate::test {
namespace {

namespace fs = std::filesystem;
using keys::WrappingKey;

struct Sources {
  fs::path holding(const std::string& text) const {
    write_private(file, text, Existing::replace);
    return file;
  }

  static WrappingKey find(const fs::path& key_file, const fs::path& passphrase_file = {}) {
    return present(secrets::take_given_key({key_file, passphrase_file}));
  }

  ScratchFolder elsewhere;
  fs::path file = elsewhere.path() / "secret";
};

TEST_CASE("format 1 opens a record that was sealed with Python's cryptography package") {
  const keys::Sealer sealer(
      WrappingKey::from_passphrase("caf\xc3\xa9", "the test"),
      keys::Seal{1, 4, Bytes(32, 7),
                 from_hex("ddb8366b972df762fa3ab8e8e12924faace7e8fe088b2cea23ccade87ce0c4c4")});
  const auto one = bls::SecretKey::from_bytes(Suite::g2_pop, from_hex(std::string(63, '0') + '1'));
  const keys::VersionRecord version{
      1,
      2,
      1700000000,
      "id",
      one.public_key(),
      keys::fingerprint(one.bytes()),
      from_hex("000102030405060708090a0b0aa415c9ede242429c4f18d99f7771a95939"
               "e5f5c6df9874e90b83f25211e93e2ee749935b230f5beec3491d0fec9aa9")};
  keys::Secret secret;
  REQUIRE(sealer.unlock({"k", 1, std::string(suite_id(Suite::g2_pop)), "tag"}, version, secret));
  CHECK(to_hex(secret) == to_hex(one.bytes()));
}

TEST_CASE_METHOD(Sources, "a key file is read however it was saved, or refused by name") {
  const std::string half = "0123456789abcdef0123456789abcdef";
  const std::string hex = half + half;
  const Bytes raw = from_hex(hex);
  for (const std::string& text :
       {hex, hex + "\r\n", " 0x" + hex + "\n\n", "\xef\xbb\xbf" + hex,
        half + "0123456789ABCDEF0123456789ABCDEF", std::string(raw.begin(), raw.end())}) {
    CHECK(to_hex(find(holding(text)).bytes()) == hex);
  }

  std::vector<std::string> wrong{"",
                                 half,
                                 half.substr(1) + '\n',
                                 hex.substr(1),
                                 hex + "0",
                                 "\xff\xfe" + hex,
                                 std::string(5000, '0')};
  for (const char c : std::string_view("/:@G`g\x10\xb1"))
    wrong.push_back(half + c + half.substr(1));
  for (const std::string& text : wrong) {
    const std::string message = complaint<std::invalid_argument>([&] { find(holding(text)); });
    CHECK(contains(message, file.string()));
    CHECK_FALSE(contains(message, half));
  }
}

TEST_CASE_METHOD(Sources, "a passphrase is the same in any normal form, with any line end") {
  for (const char* text : {"caf\xc3\xa9 x", "cafe\xcc\x81 x\n",
                           "\xef\xbb\xbf"
                           "caf\xc3\xa9 x\r\n"}) {
    CHECK(to_hex(find({}, holding(text)).bytes()) == to_hex(bytes_of("cafe\xcc\x81 x")));
  }
  CHECK(contains(complaint<std::invalid_argument>([&] { find({}, holding("\r\n")); }), "empty"));
  CHECK(contains(complaint<std::invalid_argument>([&] { find({}, holding("caf\xe9")); }), "UTF-8"));
}

// NOLINTBEGIN(concurrency-mt-unsafe): this test has one thread
TEST_CASE_METHOD(Sources, "a variable is wiped once read, and two sources are refused") {
  std::string entry = "PAIRGATE_PASSPHRASE=words";
  putenv(entry.data());
  CHECK(to_hex(find({}).bytes()) == to_hex(bytes_of("words")));
  CHECK_FALSE(contains(entry, "words"));
  CHECK(std::getenv("PAIRGATE_PASSPHRASE") == nullptr);

  const std::string hex(64, 'a');
  setenv("PAIRGATE_WRAPPING_KEY", hex.c_str(), 1);
  CHECK(to_hex(find({}).bytes()) == hex);
  setenv("PAIRGATE_WRAPPING_KEY", hex.c_str(), 1);
  CHECK(contains(complaint<std::invalid_argument>([&] { find(holding(hex)); }), "only one"));
  CHECK(contains(complaint<std::invalid_argument>([&] { find(file, file); }), "only one"));
}
// NOLINTEND(concurrency-mt-unsafe)

TEST_CASE_METHOD(Sources, "a file that is open to other users is refused, but not to a group") {
  holding(std::string(64, 'a'));
  for (const int mode : {0666, 0644, 0602}) {
    fs::permissions(file, static_cast<fs::perms>(mode));
    CHECK(contains(complaint<std::invalid_argument>([&] { find(file); }), "chmod o="));
    CHECK(contains(complaint<std::invalid_argument>([&] { find({}, file); }), "chmod o="));
  }
  for (const int mode : {0640, 0440, 0400}) {
    fs::permissions(file, static_cast<fs::perms>(mode));
    CHECK(find(file).file() == file);
  }
}

TEST_CASE_METHOD(Folder, "a wrong key or a damaged seal is refused, and nothing is sealed anew") {
  ring->create({"k"}, "");
  CHECK(contains(complaint<std::invalid_argument>([&] { reopen(wrapping_key('2')); }),
                 "another wrapping key"));
  CHECK(contains(complaint<std::invalid_argument>(
                     [&] { reopen(WrappingKey::from_passphrase("p", "the test")); }),
                 "under a wrapping key"));
  edit(GENERATE("UPDATE seal SET scrypt_cost = 60", "UPDATE seal SET key_check = x''",
                "UPDATE seal SET format = 1", "UPDATE seal SET format = 3", "DELETE FROM seal"));
  CHECK(contains(complaint<std::invalid_argument>([&] { reopen(); }), "missing or damaged"));
  CHECK(sealed_secrets(database).size() == 1);
}

TEST_CASE_METHOD(Folder, "a rewrap keeps every key and state, and none of the old ciphertext") {
  for (int i = 0; i < 60; ++i) ring->import({"k" + std::to_string(i)}, Bytes(32, 1));
  ring->disable("k1", 0);
  ring->disable("k2", 0);
  ring->destroy("k2", 0);
  const Bytes signature = sign("k0");
  const std::vector<std::string> old = sealed_secrets(database);

  CHECK(keys::rewrap(*store, wrapping_key(), [] { return wrapping_key('2'); }) == 60);
  store->erase_traces();
  const std::string bytes = all_bytes(scratch.path());
  for (const std::string& sealed : old) CHECK_FALSE(contains(bytes, sealed));
  CHECK_THROWS_AS(reopen(), keys::WrongWrappingKey);
  reopen(wrapping_key('2'));
  CHECK(ring->faults().empty());
  CHECK(sign("k59") == signature);
  CHECK(refusal_of<Refusal>([&] { sign("k1"); }) == "KEY_DISABLED");
  CHECK(refusal_of<Refusal>([&] { sign("k2"); }) == "KEY_DESTROYED");
}

TEST_CASE_METHOD(Folder, "a rewrap to the same key, or past a corrupt version, is refused") {
  ring->create({"k"}, "");
  const auto rewrap_to = [&](char digit) {
    return complaint<std::invalid_argument>(
        [&] { keys::rewrap(*store, wrapping_key(), [&] { return wrapping_key(digit); }); });
  };
  CHECK(contains(rewrap_to('1'), "already"));
  edit("UPDATE versions SET create_time = 0 WHERE name = 'k'");
  CHECK(contains(rewrap_to('2'), "version 1 of key \"k\" is corrupt"));
}

}  // namespace
}  // namespace pairgate::test
