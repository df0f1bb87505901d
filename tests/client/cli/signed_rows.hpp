#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "pairgate/bls.hpp"
#include "support/hex.hpp"

namespace pairgate::test {

inline bls::SecretKey numbered_key(Suite suite, std::uint8_t number) {
  return bls::SecretKey::derive(suite, Bytes(32, number));
}

// A valid row, which signs its own id.
inline nlohmann::json signed_row(const std::string& id, Suite suite = Suite::g1_basic) {
  const bls::SecretKey key = numbered_key(suite, 1);
  return {{"id", id},
          {"suite", suite_alias(suite)},
          {"public_key", to_hex(key.public_key())},
          {"message", to_hex(bytes_of(id))},
          {"signature", to_hex(key.sign(bytes_of(id)))}};
}

inline nlohmann::json proof_row(const bls::SecretKey& key) {
  return {{"suite", suite_alias(key.suite())},
          {"public_key", to_hex(key.public_key())},
          {"proof", to_hex(key.prove_possession())}};
}

inline nlohmann::json with(nlohmann::json row, const std::string& field, nlohmann::json value) {
  row[field] = std::move(value);
  return row;
}

inline std::string line_of(const nlohmann::json& row) { return row.dump() + '\n'; }

}  // namespace pairgate::test
