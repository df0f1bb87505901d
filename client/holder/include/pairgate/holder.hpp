// What a wallet says of its tokens.
#pragma once

#include "pairgate/token.hpp"

namespace pairgate {

// The wallet's file cannot be read or written, or is not a wallet. What it held is as it was.
class WalletError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Later releases may add values.
enum class TokenState {
  ready = 0,
  // It came back from the seed. If it was spent before, spending it again links the two spends.
  possibly_spent = 1,
  taken = 2,
};

// The enumerator's name.
std::string_view state_name(TokenState state);

// A wallet's tokens under one version of a key.
struct Balance {
  std::string key_name;
  std::uint32_t key_version = 0;
  std::chrono::sys_seconds expire_time{};
  std::uint64_t ready = 0;
  std::uint64_t possibly_spent = 0;
  std::uint64_t taken = 0;
  bool expired = false;
  // Within a week, or half the key's grace if that is less, and with some tokens not taken.
  bool expires_soon = false;
};

}  // namespace pairgate
