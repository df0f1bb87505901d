// Who may use the console: the password, the brake on guessing it, and the sessions.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/files.hpp"

namespace pairgate::toll::console {

// For one thread at a time.
class Gate {
 public:
  // By the system's clock, so that a session also ages while the machine sleeps.
  using Time = std::chrono::system_clock::time_point;

  static constexpr std::chrono::minutes idle_limit{30};
  static constexpr std::chrono::hours session_limit{12};
  static constexpr std::size_t max_sessions = 256;
  // A network has this many wrong guesses in hand, and gets one back after each pause.
  static constexpr int free_guesses = 5;
  static constexpr std::chrono::seconds guess_pause{30};
  static constexpr std::size_t max_networks = 256;

  struct Entry {
    std::string cookie{};          // empty unless it was let in
    std::chrono::seconds wait{0};  // if not zero, the password was not looked at
  };

  // Makes the file if it is missing. Throws, naming it, if it holds no usable password.
  explicit Gate(const std::filesystem::path& password_file, const std::string& encoding = {});

  Entry sign_in(std::string_view password, const std::string& network, Time now);
  // The token that the session's forms must carry, unless it has ended. It counts as a use.
  std::optional<std::string> form_token(std::string_view cookie, Time now);
  void sign_out(std::string_view cookie);

 private:
  using Digest = std::array<std::uint8_t, 32>;

  struct Session {
    std::string form_token;
    Time start;
    Time last_use;
  };

  Time& debt_of(const std::string& network, Time now);

  Wiped<Digest> password_;
  // By the cookie's digest, so that the time of a look-up tells nothing about any cookie.
  std::map<Digest, Session> sessions_;
  // When each network has all its guesses back.
  std::map<std::string, Time> debts_;
};

// In constant time, but for their lengths.
bool is_same_secret(std::string_view one, std::string_view other);

}  // namespace pairgate::toll::console
