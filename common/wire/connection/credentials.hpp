// Making and checking what a caller proves itself with. Certificates and keys are in PEM.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace pairgate::wire {

// Wipes the text, and leaves it empty.
void erase_secret(std::string& text);

class WipeOnExit {
 public:
  explicit WipeOnExit(std::string& text) : text_(text) {}
  WipeOnExit(const WipeOnExit&) = delete;
  WipeOnExit& operator=(const WipeOnExit&) = delete;
  ~WipeOnExit() { erase_secret(text_); }

 private:
  std::string& text_;
};

// `prefix`, and then 32 random bytes in hex.
std::string random_token(std::string_view prefix = {});

// Stores a new P-256 key in `private_key`, and returns its public key.
std::string make_key_pair(std::string& private_key);

// The text's certificates and nothing else, so never a private key that was kept with them. Throws
// std::invalid_argument, starting with `what`, if there are none or one is damaged.
std::string certificates_in(std::string_view text, const std::string& what);

// Throws std::invalid_argument unless this is the key of the first certificate.
void check_key_pair(std::string_view certificate, std::string_view private_key);

}  // namespace pairgate::wire
