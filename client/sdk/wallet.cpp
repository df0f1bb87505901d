#include "pairgate/wallet.hpp"

#include <set>

#include "base/files.hpp"
#include "holder/issuing.hpp"

namespace pairgate {

using std::chrono::sys_seconds;

struct Wallet::State {
  State(const std::filesystem::path& path, const WalletOptions& given,
        const std::optional<holder::Seed>& seed)
      : options(given), file(path, given.create || seed, seed) {
    if (options.clock) return;
    options.clock = [] {
      return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
    };
  }

  // Before a change, so that a callback which throws loses nothing.
  void warn() {
    if (!options.on_expiring) return;
    const sys_seconds now = options.clock();
    {
      // Counting takes a while in a large wallet.
      const std::scoped_lock lock(mutex);
      if (std::chrono::abs(now - last_look) < std::chrono::minutes(1)) return;
      last_look = now;
    }
    for (const Balance& balance : file.balances(now, /*only_expiring=*/true)) {
      std::unique_lock lock(mutex);
      if (!warned.emplace(balance.key_name, balance.key_version).second) continue;
      lock.unlock();
      options.on_expiring(balance);
    }
  }

  WalletOptions options;
  holder::File file;
  std::mutex mutex;
  sys_seconds last_look{};
  std::set<std::pair<std::string, std::uint32_t>> warned;
};

std::string_view state_name(TokenState state) {
  static constexpr auto names =
      std::to_array<std::string_view>({"ready", "possibly_spent", "taken"});
  const auto index = static_cast<std::size_t>(state);
  return index < names.size() ? names[index] : "unknown";
}

Wallet::Wallet(std::unique_ptr<State> state) : state_(std::move(state)) { state_->warn(); }

Wallet::Wallet(const std::filesystem::path& file, const WalletOptions& options)
    : Wallet(std::make_unique<State>(file, options, std::nullopt)) {}

Wallet Wallet::restore(const std::filesystem::path& file, std::string_view seed,
                       const Client& client, const WalletOptions& options) {
  const holder::Seed parsed = holder::Seed::parse(seed);
  auto state = std::make_unique<State>(file, options, parsed);
  if (state->file.seed() != parsed)
    throw WalletError(quoted(file) + " is a wallet with another seed: name a new file");
  holder::Issuing(state->file, *issuer_of(client), state->options.clock).restore();
  return Wallet(std::move(state));
}

Wallet::Wallet(Wallet&&) noexcept = default;
Wallet& Wallet::operator=(Wallet&&) noexcept = default;
Wallet::~Wallet() = default;

std::size_t Wallet::issue(const Client& client, std::string_view name, std::size_t count) {
  state_->warn();
  return holder::Issuing(state_->file, *issuer_of(client), state_->options.clock)
      .issue(name, count);
}

std::optional<Token> Wallet::take(std::string_view name, TokenState state) {
  std::vector<Token> taken = take_many(name, 1, state);
  if (taken.empty()) return std::nullopt;
  return std::move(taken[0]);
}

std::vector<Token> Wallet::take_many(std::string_view name, std::size_t count, TokenState state) {
  if (state != TokenState::ready && state != TokenState::possibly_spent)
    throw std::invalid_argument("only a token that is ready or possibly spent can be taken");
  state_->warn();
  return state_->file.take(name, count, state, state_->options.clock());
}

std::vector<Balance> Wallet::balance() const {
  return state_->file.balances(state_->options.clock());
}

void Wallet::for_each(const Visitor& visit) const {
  token_list::KeyList list = state_->file.list();
  for (auto page = state_->file.tokens_after(0); !page.empty();
       page = state_->file.tokens_after(page.back().id)) {
    for (const holder::HeldToken& held : page) {
      const TokenKey& key = state_->file.key_of(held, list);
      visit({key.key_name, key.key_version, held.message, held.signature}, held.state, key);
    }
  }
}

TokenKeyList Wallet::token_keys() const { return state_->file.list().published(); }

TokenKeyList Wallet::refresh(const Client& client) {
  const std::unique_ptr<holder::Issuer> issuer = issuer_of(client);
  return holder::Issuing(state_->file, *issuer, state_->options.clock).list().published();
}

std::string Wallet::seed() const { return state_->file.seed().text(); }

}  // namespace pairgate
