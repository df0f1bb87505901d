#include "keystore/document.hpp"
#include "pairgate/keystore.hpp"
#include "support/catch.hpp"
#include "support/keystore_writer.hpp"
#include "support/seeded.hpp"
#include "support/thrown.hpp"

namespace pairgate::test {
namespace {

const Recipe usual;
const std::string byte_order_mark = "\xef\xbb\xbf";

void check_opens(const std::string& text, const std::string& password = usual.password) {
  const auto key = bls::open_keystore(text, password);
  CHECK(key.suite() == Suite::g2_pop);
  CHECK(to_hex(key.bytes()) == to_hex(usual.secret));
}

std::string refusal(const std::string& text, const std::string& password = usual.password) {
  return complaint<std::invalid_argument>([&] { bls::open_keystore(text, password); });
}

std::string public_key_of(const Bytes& secret) {
  return to_hex(bls::SecretKey::from_bytes(Suite::g2_pop, secret).public_key());
}

// A keystore with one value replaced by some JSON text.
std::string with(const std::string& pointer, const std::string& value,
                 const std::string& kdf = "pbkdf2") {
  Json json = write_keystore({.kdf = kdf});
  json[Json::json_pointer(pointer)] = "@";
  std::string text = json.dump();
  return text.replace(text.find("\"@\""), 3, value);
}

std::string in_quotes(const std::string& text) { return '"' + text + '"'; }

// Only reads the keystore, so that the costliest that is allowed takes no time.
std::string refusal_of_cost(const std::string& kdf, const Json& cost) {
  Json json = write_keystore({.kdf = kdf});
  json["crypto"]["kdf"]["params"].update(cost);
  return complaint<std::invalid_argument>([&] { keystore::read_document(json.dump()); });
}

}  // namespace

TEST_CASE("a keystore opens with its password alone") {
  const std::string kdf = GENERATE("scrypt", "pbkdf2");
  const std::string text = write_keystore({.kdf = kdf}).dump();
  check_opens(text);
  for (const char* wrong :
       {"", "Correct horse", "correcthorse", "correct horse ", " correct horse"})
    CHECK_HAS(refusal(text, wrong), "wrong password");
  CHECK_HAS(refusal(text, "\r\n"), "the password is empty");

  check_opens(write_keystore({.kdf = kdf, .password = ""}).dump(), {});
  check_opens(write_keystore({.kdf = kdf, .salt = {}}).dump());
  check_opens(write_keystore({.kdf = kdf, .dklen = 1024}).dump());
}

TEST_CASE("an accented password opens, composed or not, however its file ends") {
  const std::string text = write_keystore({.password = "cafe\u0301"}).dump();
  for (const std::string& start : {std::string(), byte_order_mark})
    for (const char* word : {"caf\u00e9", "cafe\u0301"})
      for (const char* end : {"", "\n", "\r\n", "\n\n"}) check_opens(text, start + word + end);
}

TEST_CASE("a password is put in NFKD, and then loses its control codes") {
  const auto check_becomes = [](const std::string& typed, const std::string& prepared) {
    check_opens(write_keystore({.password = prepared}).dump(), typed);
  };
  check_becomes("\ufb01\uff21\u00a0\U0001f511", "fiA \U0001f511");
  check_becomes("\ud55c", "\u1112\u1161\u11ab");
  check_becomes("q\u0307\u0323", "q\u0323\u0307");
  check_becomes("q\u0307\t\u0323", "q\u0307\u0323");
  check_becomes(std::string(1, '\0') + "\x1f ~\x7f\xc2\x80\xc2\x9f\u00a1", " ~\u00a1");
  check_becomes("\u0100\u20ac", "A\u0304\u20ac");  // bytes from 0x80 to 0x9f are not C1 codes
  check_becomes(std::string(4096, 'x'), std::string(4096, 'x'));
}

TEST_CASE("a password that cannot be read is not called wrong") {
  const std::string text = write_keystore().dump();
  for (const char* password : {"caf\xe9", "\xc0\x80", "\xed\xa0\x80"})
    CHECK_HAS(refusal(text, password), "password is not valid UTF-8");
  CHECK_HAS(refusal(text, "\xff\xfez"), "password is in UTF-16");
  CHECK_HAS(refusal(text, std::string(4097, 'x')), "limit of 4,096 bytes");
}

TEST_CASE("pubkey may be absent, but not wrong") {
  const std::string right = in_quotes(public_key_of(usual.secret));
  for (const std::string& value : {right, in_quotes(""), std::string("null")})
    check_opens(with("/pubkey", value));
  CHECK_HAS(refusal(with("/pubkey", in_quotes(public_key_of(Bytes(32, 1))))),
            "`pubkey` is not the public key");
  CHECK_HAS(refusal(with("/pubkey", in_quotes("abcd"))), "`pubkey` has 2 bytes, not 48");
  CHECK_HAS(refusal(with("/pubkey", "0")), "`pubkey` must be a string");
}

TEST_CASE("a keystore opens however it was saved") {
  Json json = write_keystore();
  json["pubkey"] = public_key_of(usual.secret);
  json["path"] = nullptr;
  json["notes"] = {{"version", 1}, {"list", {1, 2}}};
  for (const char* pointer : {"/pubkey", "/crypto/kdf/params/salt", "/crypto/checksum/message",
                              "/crypto/cipher/message", "/crypto/cipher/params/iv"}) {
    auto& hex = json[Json::json_pointer(pointer)].get_ref<std::string&>();
    for (char& digit : hex) digit = static_cast<char>(std::toupper(digit));
    hex.insert(0, "0x");
  }
  check_opens(byte_order_mark + "\r\n" + json.dump(1, '\t') + "\r\n");
}

TEST_CASE("a secret that is no key is refused") {
  for (const Bytes& secret : {Bytes(32, 0), Bytes(32, 0xff)})
    CHECK_HAS(refusal(write_keystore({.secret = secret}).dump()), "holds no BLS12-381 key");
  CHECK_HAS(refusal(write_keystore({.secret = Bytes(64, 1)}).dump()), "has 64 bytes, not 32");
}

TEST_CASE("a missing or malformed field is named") {
  const std::string kdf = GENERATE("scrypt", "pbkdf2");
  const Json complete = write_keystore({.kdf = kdf});
  const Json leaves = complete.flatten();
  for (const auto& leaf : leaves.items()) {
    const std::string& pointer = leaf.key();
    if (pointer == "/crypto/kdf/message" || pointer == "/crypto/checksum/params") continue;
    std::string name = pointer.substr(1);
    std::replace(name.begin(), name.end(), '/', '.');
    const Json removal{{"op", "remove"}, {"path", pointer}};
    CHECK_HAS(refusal(complete.patch(Json::array({removal})).dump()), "has no `" + name + "`");
    for (const char* value : {"null", "true", "[]", "{}", "0", "-1", "32.5", "18446744073709551615",
                              "18446744073709551648", "\"zz\"", "\"abc\"", "\"-1\"", "\"1z\""})
      CHECK_HAS(refusal(with(pointer, value, kdf)), "`" + name + "`");
  }
  CHECK_HAS(refusal(with("/crypto/kdf", "[]")), "`crypto.kdf` must be an object");
  CHECK_HAS(refusal(with("/crypto/kdf/function", "\"argon2id\"")), "\"argon2id\" is not scrypt");
  CHECK_HAS(refusal(with("/crypto/cipher/params/iv", "\"00\"")), "not 16");
  CHECK_HAS(refusal(with("/crypto/checksum/message", "\"\"")), "not 32");
  CHECK_HAS(refusal(with("/version", "5")), "`version` must be the number 4");
  for (const char* value : {"3.0", "\"3\""})
    CHECK_HAS(refusal(with("/crypto/kdf/params/c", value)), "no quotes or point");
}

TEST_CASE("costs are allowed up to their limits, and refused past them") {
  const auto scrypt = [](std::uint64_t n, int r, int p) {
    return refusal_of_cost("scrypt", {{"n", n}, {"r", r}, {"p", p}});
  };
  CHECK(scrypt(1 << 20, 8, 2).empty());
  CHECK(scrypt(2, 1024, 64).empty());
  CHECK(scrypt(1 << 15, 1, 1).empty());
  CHECK_HAS(scrypt(1 << 21, 8, 1), "2048 MiB of memory, and the limit is 1024 MiB");
  CHECK_HAS(scrypt(1 << 20, 8, 3), "the limit is 16777216");
  CHECK_HAS(scrypt(std::uint64_t{1} << 57, 8, 1), "limit of 8388608");  // 128 n r wraps to 0
  CHECK_HAS(scrypt(2, 1025, 1), "limit of 1024");
  CHECK_HAS(scrypt(2, 1, 65), "limit of 64");
  CHECK_HAS(scrypt(1, 8, 1), "from 2");
  CHECK_HAS(scrypt(1000, 8, 1), "not a power of two");
  CHECK_HAS(scrypt(1 << 16, 1, 1), "not below 2^(16 r)");

  CHECK(refusal_of_cost("pbkdf2", {{"c", 10'000'000}}).empty());
  CHECK_HAS(refusal_of_cost("pbkdf2", {{"c", 10'000'001}}), "limit of 10000000");
  CHECK_HAS(refusal_of_cost("pbkdf2", {{"dklen", 31}}), "from 32");
  CHECK_HAS(refusal_of_cost("pbkdf2", {{"dklen", 1025}}), "limit of 1024");
  CHECK_HAS(refusal(with("/crypto/kdf/params/c", "1e999")), "number too large");
}

TEST_CASE("JSON is allowed up to its limits, and refused past them") {
  std::string padded = write_keystore().dump();
  padded.resize(65536, ' ');
  check_opens(padded);
  CHECK_HAS(refusal(padded + ' '), "limit of 64 KiB");

  const auto nested = [](std::size_t depth) {
    return with("/notes", std::string(depth, '[') + std::string(depth, ']'));
  };
  check_opens(nested(15));
  CHECK_HAS(refusal(nested(16)), "limit of 16 levels");
  CHECK_HAS(refusal(nested(30'000)), "limit of 16 levels");
  check_opens(with("/notes", Json(std::vector<int>(900)).dump()));
  CHECK_HAS(refusal(with("/notes", Json(std::vector<int>(1000)).dump())), "1,000 values");
}

TEST_CASE("a repeated field is refused, at any depth and however it is spelt") {
  CHECK_HAS(refusal(with("/version", R"(4, "version": 4)")), "repeats the field \"version\"");
  CHECK_HAS(refusal(with("/crypto/kdf/params/c", R"(3, "\u0063": 9)")), "repeats the field \"c\"");
}

TEST_CASE("other files are told apart") {
  const std::string text = write_keystore().dump();
  const Json deposit{{"pubkey", "ab"}, {"withdrawal_credentials", "00"}, {"amount", 32}};
  CHECK_HAS(refusal(deposit.dump()), "not an EIP-2335 keystore, but deposit data");
  CHECK_HAS(refusal(Json(std::vector<Json>(2000, deposit)).dump()), "deposit data");
  CHECK_HAS(refusal(R"({"version": 3, "crypto": {"ciphertext": "00"}})"), "Ethereum v3 wallet");
  CHECK_HAS(refusal(R"({"version": 3, "Crypto": {"ciphertext": "00"}})"), "Ethereum v3 wallet");
  CHECK_HAS(refusal(with("/nextaccount", "0")), "EIP-2386 wallet");
  CHECK_HAS(refusal('[' + text + ']'), "one keystore at a time");
  CHECK_HAS(refusal("12"), "not an EIP-2335 keystore");
  CHECK_HAS(refusal("{}"), "has no `crypto`");
  CHECK_HAS(refusal(" \r\n"), "is empty");
  CHECK_HAS(refusal("\xff\xfe{"), "keystore is in UTF-16");
  CHECK_HAS(refusal(text + '\0' + "more"), "zero byte");
  CHECK_HAS(refusal(text + '\n' + text), "see line 2");
  CHECK_HAS(refusal(text.substr(0, text.size() / 2)), "cut short");
}

TEST_CASE("errors quote no password, secret or terminal code") {
  const auto check_hides = [](const std::string& error, const std::string& text) {
    CHECK_FALSE(error.empty());
    CHECK(error.find(text) == std::string::npos);
  };
  const std::string text = write_keystore().dump();
  const std::string secret = to_hex(usual.secret);
  check_hides(refusal(text, "swordfish"), "swordfish");
  check_hides(refusal(text, "swordfish\xff"), "swordfish");
  check_hides(refusal("\"swordfish", text), "swordfish");
  check_hides(refusal(secret), "2b");
  check_hides(refusal(with("/pubkey", in_quotes(secret))), "2b");
  check_hides(refusal(with("/crypto/kdf/function", in_quotes(secret))), "2b");
  check_hides(refusal(with("/crypto/kdf/function", R"("\u001b[2J")")), "\x1b");
}

TEST_CASE("a damaged keystore gives its own key or a refusal") {
  const std::string text = with("/pubkey", in_quotes(public_key_of(usual.secret)), "scrypt");
  Seeded random;
  for (std::size_t at = 0; at < text.size(); ++at) {
    std::string damaged = text;
    damaged[at] = text[random.below(text.size())];
    CAPTURE(damaged);
    if (refusal(damaged).empty()) check_opens(damaged);
  }
}

}  // namespace pairgate::test
