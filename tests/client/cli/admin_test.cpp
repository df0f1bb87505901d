// `pairgate key`, `sign`, `caller` and `load`, against a server with TLS.
#include "program.hpp"
#include "server_process/server_process.hpp"
#include "signed_rows.hpp"
#include "support/catch.hpp"
#include "support/keystore_writer.hpp"

namespace pairgate::test {
namespace {

using nlohmann::json;

bool says(const Outcome& outcome, const std::string& words) {
  UNSCOPED_INFO(outcome.err);
  return outcome.err.find(words) != std::string::npos;
}

// As PowerShell saves text that is all in Latin-1.
std::string utf16(std::string_view latin1) {
  std::string text = "\xff\xfe";
  for (const char c : latin1) text += {c, '\0'};
  return text;
}

struct Shell {
  static Outcome run_as(const std::string& profile, const Arguments& arguments,
                        std::string_view input = {}) {
    return run_pairgate(Arguments{"--profile", profile, "--json"} + arguments, input);
  }
  Outcome run(const Arguments& arguments, std::string_view input = {}) const {
    return run_as(data.path() / "admin.toml", arguments, input);
  }
  // The one result of a command that must succeed.
  json ask(const Arguments& arguments, std::string_view input = {}) const {
    const Outcome outcome = run(arguments, input);
    CAPTURE(arguments, outcome.err);
    REQUIRE(outcome.status == 0);
    REQUIRE(outcome.json_lines().size() == 1);
    return outcome.json_lines()[0];
  }

  ScratchFolder data;
  ServerProcess server{data, {"--threads", "1"}};
};

TEST_CASE_METHOD(Shell, "a key is made, signs, is rotated, and is destroyed") {
  const json key = ask({"key", "create", "toll/a", "--purpose", "sign"});
  CHECK(key.at("suite") == suite_id(Suite::g1_basic));
  const json signed_row = ask({"sign", "toll/a", "--message", "0xC0ffee"});
  CHECK(bls::verify({"g1-basic", from_hex(key.at("public_key").get<std::string>()),
                     from_hex("c0ffee"), from_hex(signed_row.at("signature").get<std::string>())})
            .valid);

  const json rotated = ask({"key", "rotate", "toll/a"});
  CHECK(rotated.at("version") == 2);
  CHECK(rotated.at("public_key") != key.at("public_key"));
  CHECK(ask({"key", "list", "--prefix", "toll/"}).at("versions").size() == 2);
  CHECK(ask({"sign", "toll/a", "--message", "c0ffee", "--version", "1"}) == signed_row);
  CHECK(ask({"verify", "-"}, line_of(signed_row)).at("valid") == true);

  const Arguments destroy{"key", "destroy", "toll/a", "--version", "1", "--yes"};
  const Outcome early = run(destroy);
  CHECK(early.status == 3);
  CHECK(says(early, "disable it first"));
  CHECK(ask({"key", "disable", "toll/a", "--version", "1"}).at("state") == "disabled");
  CHECK(run({"verify", "-"}, line_of(signed_row)).json_lines().at(0).at("reason") ==
        "key_disabled");
  CHECK(ask(destroy).at("state") == "destroyed");
  CHECK(ask({"key", "get", "toll/a"}).at("state") == "enabled");
}

TEST_CASE_METHOD(Shell, "a file of messages is signed row by row, and the result verifies") {
  ask({"key", "create", "k", "--purpose", "sign", "--suite", "g2-aug", "--dst", "TOLL-V1"});
  const Outcome outcome =
      run({"sign", "k", "--messages", "-"}, "\xef\xbb\xbfID;Message\r\na;01\r\nb;zz\r\nc;\r\n");
  CHECK(outcome.status == 1);
  const auto rows = outcome.json_lines();
  REQUIRE(rows.size() == 3);
  CHECK(rows[1].at("reason") == "bad_hex");
  CHECK(rows[2].at("id") == "c");
  CHECK(run({"verify", "-"}, line_of(rows[0]) + line_of(rows[2])).status == 0);

  json nameless = rows[0];
  nameless.erase("key_name");
  nameless.erase("key_version");
  CHECK(ask({"verify", "-", "--key", "k"}, line_of(nameless)).at("valid") == true);
  CHECK(run({"verify", "-", "--key", "k"}, line_of(with(nameless, "message", "02"))).status == 1);
}

TEST_CASE_METHOD(Shell, "with --key, a row that names another key is not valid") {
  const json first = ask({"key", "create", "notary", "--purpose", "sign"});
  const json old =
      with(ask({"sign", "notary", "--message", "01"}), "public_key", first.at("public_key"));
  ask({"key", "rotate", "notary"});
  ask({"key", "create", "other", "--purpose", "sign"});
  const json stranger = signed_row("a");
  const json listed = with(with(stranger, "public_key", nullptr), "public_keys",
                           json::array({stranger.at("public_key")}));
  const json honest{ask({"sign", "notary", "--message", "01"}), old,
                    with(with(old, "key_name", nullptr), "key_version", nullptr)};
  const Arguments verify{"verify", "-", "--key", "notary"};
  CHECK(run(verify, honest.dump()).status == 0);

  const json by_others{stranger, listed, ask({"sign", "other", "--message", "01"})};
  CHECK(run({"verify", "-"}, by_others.dump()).status == 0);
  json rows = by_others;
  rows.push_back(with(stranger, "key_name", "notary"));
  rows.push_back(with(old, "key_version", 2));
  rows.push_back(with(old, "public_key", stranger.at("public_key")));
  rows.push_back(with(old, "suite", "g1-pop"));
  rows.push_back(with(old, "dst", "TAG"));
  const Outcome outcome = run(verify, rows.dump());
  CHECK(outcome.status == 1);
  CHECK(says(outcome, "8 rows: 0 valid, 8 invalid (8 conflicting_fields)"));
  for (const Arguments& option : {Arguments{"--suite", "g1-pop"}, Arguments{"--dst", "TAG"}})
    CHECK(says(run(verify + option, honest.dump()), "0 valid, 3 invalid (3 conflicting_fields)"));
}

TEST_CASE_METHOD(Shell, "what key prove prints is a row that verifies") {
  ask({"key", "create", "k", "--purpose", "sign", "--suite", "g2-pop", "--dst", "TOLL-V1"});
  const json proof = ask({"key", "prove", "k"});
  CHECK(ask({"verify", "-"}, line_of(proof)).at("key_version") == 1);
  CHECK(ask({"verify", "-", "--key", "k"}, line_of(proof)).at("valid") == true);
  CHECK(ask({"verify", "-", "--local"}, line_of(proof)).at("valid") == true);
  CHECK(run({"verify", "-", "--key", "k"}, line_of(with(proof, "public_key", nullptr))).status ==
        1);
  CHECK(run({"verify", "-", "--key", "k", "--dst", "TOLL-V1"}, line_of(proof)).status == 1);

  const json stranger = proof_row(numbered_key(Suite::g2_pop, 1));
  CHECK(run({"verify", "-"}, line_of(stranger)).status == 0);
  CHECK(run({"verify", "-", "--key", "k"}, line_of(stranger)).status == 1);
  CHECK(run({"verify", "-"}, line_of(with(stranger, "key_name", "k"))).status == 1);
}

TEST_CASE_METHOD(Shell, "a secret file is big-endian hex, however it was saved") {
  const std::string one = std::string(63, '0') + '1';
  const std::string generator =
      "97f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22"
      "c6bb";
  const Arguments import{"key", "import", "k", "--suite", "g2-basic", "--secret-file", "-"};
  for (const std::string& text :
       {one, "0x" + one + '\n', "\xef\xbb\xbf " + one + "\r\n", utf16(one + "\r\n")})
    CHECK(ask(import, text).at("public_key") == generator);

  const std::string unmarked = utf16(one).substr(2);
  CHECK(says(run(import, unmarked), "--encoding utf-16le"));
  CHECK(ask(import + Arguments{"--encoding", "utf-16le"}, unmarked).at("public_key") == generator);

  const std::string secret(62, 'a');
  for (const std::string& text : {secret, secret + "a", secret + "aaaa", secret + "zz",
                                  "ff" + secret, std::string(64, '0'), std::string()}) {
    const Outcome outcome = run(import, text);
    CAPTURE(text);
    CHECK(outcome.status == 2);
    CHECK_FALSE(says(outcome, "aaaa"));
  }
  const Outcome mistaken = run({"key", "import", "k", "--suite", "g2-pop", "--secret-file", one});
  CHECK(mistaken.status == 2);
  CHECK_FALSE(says(mistaken, one));
}

TEST_CASE_METHOD(Shell, "a keystore opens with its password as people save it") {
  const Recipe recipe{.kdf = GENERATE("scrypt", "pbkdf2"), .password = "cafe\xcc\x81"};
  const auto key = bls::SecretKey::from_bytes(Suite::g2_pop, recipe.secret);
  const ScratchFile keystore(write_keystore(recipe).dump(2));
  const Arguments import{"key",           "import",          "k", "--keystore",
                         keystore.path(), "--password-file", "-"};
  for (const std::string& password :
       {recipe.password, recipe.password + '\n', recipe.password + '\0',
        std::string("caf\xc3\xa9\r\n"), utf16("caf\xe9\r\n")})
    CHECK(ask(import, password).at("public_key") == to_hex(key.public_key()));
  CHECK(ask({"key", "prove", "k"}).at("proof") == to_hex(key.prove_possession()));

  CHECK(says(run(import, "caf\xe9"), "--encoding"));
  CHECK(ask(import + Arguments{"--encoding", "latin1"}, "caf\xe9").at("public_key") ==
        to_hex(key.public_key()));

  const std::string unmarked = utf16("caf\xe9").substr(2);
  CHECK(says(run(import, unmarked), "--encoding"));
  CHECK(ask(import + Arguments{"--encoding", "utf-16le"}, unmarked).at("public_key") ==
        to_hex(key.public_key()));

  const Outcome wrong = run(import, "cafe");
  CHECK(wrong.status == 2);
  CHECK(says(wrong, "wrong password"));
}

TEST_CASE_METHOD(Shell, "a seed gives a different key at each path, and the same one again") {
  const auto derive = [&](const std::string& name, const std::string& path) {
    return ask({"key", "import", name, "--suite", "g2-pop", "--seed-file", "-", "--path", path},
               std::string(64, '7'))
        .at("public_key");
  };
  CHECK(derive("master", "m") ==
        to_hex(bls::SecretKey::derive(Suite::g2_pop, Bytes(32, 0x77)).public_key()));
  CHECK(derive("a", "m/12381/3600/0/0/0") == derive("again", "m/12381/3600/0/0/0"));
  CHECK(derive("a", "m/12381/3600/0/0/0") != derive("b", "m/12381/3600/1/0/0"));
}

TEST_CASE_METHOD(Shell, "a caller's profile does what is granted, until it is revoked") {
  ask({"key", "create", "toll/a", "--purpose", "sign"});
  ask({"caller", "create", "gantry", "--grant", "sign:toll/*", "--grant", "verify"});
  const std::string profile = data.path() / "gantry.toml";
  const Arguments issue = Arguments{"caller", "credential", "gantry", "--out", profile} +
                          GENERATE(Arguments{}, Arguments{"--api-key"});
  const std::string id = ask(issue).at("id");
  CHECK(run(issue).status == 2);
  CHECK(ask({"caller", "get", "gantry"}).at("credentials").size() == 1);

  const Arguments sign{"sign", "toll/a", "--message", ""};
  CHECK(run_as(profile, sign).status == 0);
  const Outcome denied = run_as(profile, {"key", "rotate", "toll/a"});
  CHECK(denied.status == 3);
  CHECK(says(denied, R"(is not granted "keys.rotate")"));

  ask({"caller", "update", "gantry", "--no-grants"});
  CHECK(run_as(profile, sign).status == 3);
  CHECK(run_as(profile, {"info"}).json_lines().at(0).at("caller") == "gantry");
  ask({"caller", "revoke", "gantry", id});
  CHECK(says(run_as(profile, {"info"}), "may be revoked"));
  ask({"caller", "delete", "gantry"});
  CHECK(ask({"caller", "list"}).at("name") == "admin");
}

TEST_CASE_METHOD(Shell, "load runs over TLS, and checks its verdicts") {
  const json step = ask({"load", "--batch-sizes", "4", "--corpus-size", "32", "--bad-share", "25%",
                         "--concurrency", "1", "--warmup", "0s", "--duration", "300ms"});
  CHECK(step.at("calls").at("answered") > 0);
  CHECK(step.at("corpus").at("bad_signatures") == 8);
  CHECK(step.at("wrong_verdicts") == 0);
}

}  // namespace
}  // namespace pairgate::test
