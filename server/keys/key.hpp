// A stored key, as keys.proto describes it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "pairgate/types.hpp"

namespace pairgate::keys {

inline constexpr std::size_t max_name_bytes = 128;
inline constexpr std::size_t max_dst_bytes = 255;
inline constexpr std::size_t max_request_id_bytes = 64;
inline constexpr std::size_t max_versions = 1000;
// Over a key's versions, so that it always fits a response.
inline constexpr std::size_t max_public_key_bytes = 3 << 19;

// What is fixed for a key's life.
struct KeySpec {
  std::string name;
  KeyPurpose purpose = KeyPurpose::sign;
  Suite suite = Suite::g1_basic;
  std::string dst{};

  friend bool operator==(const KeySpec&, const KeySpec&) = default;
};

struct Version {
  std::uint32_t number = 0;
  KeyState state = KeyState::corrupt;
  Bytes public_key;              // empty if corrupt
  std::int64_t create_time = 0;  // seconds since 1970
};

// A snapshot: a change to the key makes a new one.
struct Key {
  KeySpec spec;
  std::vector<Version> versions;  // never empty; versions[i].number is i + 1
};

using Numbers = std::vector<std::uint32_t>;

template <class... States>
Numbers in_state(std::span<const Version> versions, States... states) {
  Numbers numbers;
  for (const Version& version : versions) {
    if (((version.state == states) || ...)) numbers.push_back(version.number);
  }
  return numbers;
}

// For a message.
inline std::string about(std::string_view name) { return "key \"" + std::string(name) + '"'; }

// The server's own key, which signs the list of token keys. No caller can give this name.
inline constexpr std::string_view list_key_name = "(token list)";

// Whether some version has never been corrupt, and so shows that the spec is as it was made.
bool has_sound_spec(const Key& key);

bool is_key_name(std::string_view name);

// These throw Refusal, naming the field that is wrong.
void check_name(std::string_view name);
void check_request_id(std::string_view request_id);
// Gives the form that is stored, in which the suite's own tag is an empty dst.
KeySpec checked(KeySpec spec);

}  // namespace pairgate::keys
