#include "console/gate.hpp"

#include <openssl/crypto.h>

#include <algorithm>
#include <stdexcept>

#include "base/hex.hpp"
#include "base/password.hpp"
#include "base/text.hpp"
#include "cmdline/input/secret_file.hpp"
#include "openssl/random.hpp"
#include "openssl/sha256.hpp"

namespace pairgate::toll::console {
namespace {

constexpr std::size_t password_bytes = 16;
constexpr std::size_t token_bytes = 32;

template <class Text>
Text random_hex(std::size_t size) {
  SecretBytes bytes(size);
  openssl::fill_random(bytes);
  return to_hex<Text>(bytes);
}

openssl::Sha256::Digest digest_of(std::string_view text) {
  return openssl::Sha256().add(view_of(text)).finish();
}

// An accent matches whether it is composed or not. Throws std::invalid_argument.
SecretText prepared(std::string_view password) { return prepare_password(trimmed(password)); }

void make_if_missing(const std::filesystem::path& file) {
  if (std::filesystem::exists(file)) return;
  auto line = random_hex<SecretText>(password_bytes);
  line.push_back('\n');
  try {
    write_private(file, view(line), Existing::refuse);
  } catch (const std::runtime_error&) {
    // Another server on the same folder may have been quicker.
    if (!std::filesystem::exists(file)) throw;
  }
}

SecretText read_password(const std::filesystem::path& file, const std::string& encoding) {
  const SecretText text = cmdline::read_secret_text(file.string(), encoding);
  try {
    if (trimmed(view(text)).find_first_of("\r\n") != std::string_view::npos)
      throw std::invalid_argument("it has several lines: leave only the password");
    SecretText password = prepared(view(text));
    if (password.empty())
      throw std::invalid_argument("it is empty: write a password, or delete it to get a new one");
    return password;
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(quoted(file) + ": " + error.what());
  }
}

}  // namespace

Gate::Gate(const std::filesystem::path& password_file, const std::string& encoding) {
  make_if_missing(password_file);
  password_.value = digest_of(view(read_password(password_file, encoding)));
}

Gate::Time& Gate::debt_of(const std::string& network, Time now) {
  std::erase_if(debts_, [&](const auto& debt) { return debt.second <= now; });
  // The rest share one allowance. To forget a network instead would give it its guesses back.
  const bool has_room = debts_.size() < max_networks || debts_.contains(network);
  Time& debt = debts_.try_emplace(has_room ? network : "", now).first->second;
  // A clock that is set back must not lengthen the wait.
  debt = std::min(debt, now + free_guesses * guess_pause);
  return debt;
}

Gate::Entry Gate::sign_in(std::string_view password, const std::string& network, Time now) {
  Time& debt = debt_of(network, now);
  const auto wait = debt - now - (free_guesses - 1) * guess_pause;
  if (wait.count() > 0) return {.wait = std::chrono::ceil<std::chrono::seconds>(wait)};

  Wiped<Digest> guess;
  try {
    guess.value = digest_of(view(prepared(password)));
  } catch (const std::invalid_argument&) {
    guess.value = {};  // what cannot be a password is a wrong one
  }
  if (CRYPTO_memcmp(guess.value.data(), password_.value.data(), guess.value.size()) != 0) {
    debt += guess_pause;
    return {};
  }

  if (sessions_.size() == max_sessions) {
    sessions_.erase(std::min_element(sessions_.begin(), sessions_.end(), [](auto& a, auto& b) {
      return a.second.last_use < b.second.last_use;
    }));
  }
  Entry entry{random_hex<std::string>(token_bytes)};
  sessions_[digest_of(entry.cookie)] = {random_hex<std::string>(token_bytes), now, now};
  return entry;
}

std::optional<std::string> Gate::form_token(std::string_view cookie, Time now) {
  std::erase_if(sessions_, [&](const auto& each) {
    return now - each.second.last_use >= idle_limit || now - each.second.start >= session_limit;
  });
  const auto found = sessions_.find(digest_of(cookie));
  if (found == sessions_.end()) return std::nullopt;
  found->second.last_use = now;
  return found->second.form_token;
}

void Gate::sign_out(std::string_view cookie) { sessions_.erase(digest_of(cookie)); }

bool is_same_secret(std::string_view one, std::string_view other) {
  return one.size() == other.size() && CRYPTO_memcmp(one.data(), other.data(), one.size()) == 0;
}

}  // namespace pairgate::toll::console
