// Getting, keeping and handing out anonymous tokens.
#pragma once

#include "pairgate/client.hpp"
#include "pairgate/holder.hpp"

namespace pairgate {

namespace holder {
class Issuer;
}

struct WalletOptions {
  // Whether to make a new wallet if the file is missing.
  bool create = true;
  // Told once of each balance that expires soon, as the wallet is opened or used.
  std::function<void(const Balance&)> on_expiring{};
  // In place of the system's clock.
  std::function<std::chrono::sys_seconds()> clock{};
};

// One SQLite file, for one server and one caller. Threads and processes may share it. It is not
// encrypted: whoever reads it can spend its tokens. Any call can throw WalletError, and those that
// take a client also ServiceError and KeyListError.
class Wallet {
 public:
  explicit Wallet(const std::filesystem::path& file, const WalletOptions& options = {});
  // Makes a wallet from seed()'s text, with every unexpired token that this caller was issued under
  // that seed, all as possibly spent. On a wallet with this seed, it adds what is missing. Throws
  // std::invalid_argument if the seed is mistyped.
  static Wallet restore(const std::filesystem::path& file, std::string_view seed,
                        const Client& client, const WalletOptions& options = {});
  Wallet(Wallet&&) noexcept;
  Wallet& operator=(Wallet&&) noexcept;
  ~Wallet();

  // Gets `count` tokens, and returns how many it got. If the last call for this name was cut short,
  // that is finished first at no second charge, and its tokens count towards these.
  std::size_t issue(const Client& client, std::string_view name, std::size_t count);

  // Hands out the token that expires first, and never that one again. Nothing if there is none.
  std::optional<Token> take(std::string_view name, TokenState state = TokenState::ready);
  // The same for up to `count`.
  std::vector<Token> take_many(std::string_view name, std::size_t count,
                               TokenState state = TokenState::ready);

  std::vector<Balance> balance() const;
  // Shows every token, those that are taken or expired too, and changes none.
  using Visitor = std::function<void(const Token&, TokenState, const TokenKey&)>;
  void for_each(const Visitor& visit) const;

  // The server's list, as this wallet last saw it.
  TokenKeyList token_keys() const;
  // The same, after fetching what is new. The wallet then holds the server to that too.
  TokenKeyList refresh(const Client& client);
  // In hex. It is all that restore() needs, so keep it as safe as the wallet.
  std::string seed() const;

 private:
  struct State;
  explicit Wallet(std::unique_ptr<State> state);
  static std::unique_ptr<holder::Issuer> issuer_of(const Client& client);

  std::unique_ptr<State> state_;
};

}  // namespace pairgate
