#include "support/vectors.hpp"
#include "keystore/document.hpp"
#include "keystore/tree.hpp"
#include "pairgate/keystore.hpp"
#include "support/catch.hpp"
#include "support/hex.hpp"
#include "support/thrown.hpp"

namespace pairgate::test {

TEST_CASE("EIP-2335 keystores open, or are refused, as published") {
  for (const auto& row : vector_cases("eip2335.jsonl")) {
    const std::string id = row.at("id");
    const std::string expect = row.at("expect");
    const std::string json = row.at("keystore");
    const std::string password = expect == "parse_only" ? "a guess" : row.at("password");
    CAPTURE(id, expect);
    if (expect == "reject") {
      CHECK_THROWS_AS(keystore::read_document(json), std::invalid_argument);
    } else if (expect == "bad_checksum" || expect == "parse_only") {
      CHECK_HAS(complaint<std::invalid_argument>([&] { bls::open_keystore(json, password); }),
                "wrong password");
    } else {
      // Where either is allowed, we open it.
      REQUIRE((expect == "decrypt" || expect == "either"));
      const auto key = bls::open_keystore(json, password);
      CHECK(to_hex(key.bytes()) == row.at("secret").get<std::string>());
      CHECK(to_hex(key.public_key()) == row.at("pubkey").get<std::string>());
    }
  }
}

TEST_CASE("EIP-2333 seeds give the published keys") {
  for (const auto& row : vector_cases("eip2333.jsonl")) {
    const auto text = [&](const char* name) { return row.at(name).get<std::string>(); };
    CAPTURE(text("id"));
    const Bytes seed = from_hex(text("seed"));
    const std::uint32_t index = row.at("child_index");
    const auto master = bls::derive_at_path(Suite::g2_pop, seed, "m");
    const auto child = bls::derive_at_path(Suite::g2_pop, seed, "m/" + std::to_string(index));
    CHECK(to_hex(master.bytes()) == text("master_sk"));
    CHECK(to_hex(child.bytes()) == text("child_sk"));

    if (!row.contains("compressed_lamport_pk")) continue;
    keystore::Node parent{};
    std::copy_n(master.bytes().begin(), parent.size(), parent.begin());
    openssl::Sha256::Digest compressed{};
    keystore::compressed_lamport_key(compressed, parent, index);
    CHECK(to_hex(compressed) == text("compressed_lamport_pk"));
  }
}

}  // namespace pairgate::test
