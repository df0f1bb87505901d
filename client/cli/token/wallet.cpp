// The commands of `pairgate token` for a holder.
#include "pairgate/wallet.hpp"

#include <utility>

#include "base/hex.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "cli/commands.hpp"
#include "cmdline/input/secret_file.hpp"
#include "cmdline/output/json.hpp"
#include "cmdline/output/stream.hpp"

namespace pairgate::cli {
namespace {

constexpr std::size_t output_bytes = 64 << 10;

std::string counted(std::uint64_t count) {
  return with_commas(count) + (count == 1 ? " token" : " tokens");
}

WalletOptions settings(bool create = false) {
  const auto warn = [](const Balance& balance) {
    Stream::standard_error().write(
        "pairgate: warning: " + counted(balance.ready + balance.possibly_spent) + " of " +
        excerpt(balance.key_name) + " will expire at " + utc_time(balance.expire_time) + '\n');
  };
  return {.create = create, .on_expiring = warn};
}

ExitStatus print_balance(const GlobalOptions& global, const Wallet& wallet) {
  const std::vector<Balance> all = wallet.balance();
  if (all.empty()) Stream::standard_error().write("The wallet has no tokens.\n");
  for (const Balance& each : all) {
    JsonObject object;
    object.add("key_name", each.key_name)
        .add("key_version", each.key_version)
        .add("ready", each.ready)
        .add("possibly_spent", each.possibly_spent)
        .add("taken", each.taken)
        .add("expire_time", utc_time(each.expire_time))
        .add_flag("expired", each.expired);
    Stream::standard_output().write(
        global.json
            ? object.line()
            : printable(each.key_name) + " version " + std::to_string(each.key_version) + ": " +
                  with_commas(each.ready) + " ready, " + with_commas(each.possibly_spent) +
                  " possibly spent, " + with_commas(each.taken) + " taken; " +
                  (each.expired ? "expired " : "expires ") + utc_time(each.expire_time) + '\n');
  }
  return ExitStatus::success;
}

// `verify` takes key_name in place of a public key, so the name goes under another.
std::string as_row(const Token& token, TokenState state, const TokenKey& key) {
  const bool has_tag = key.dst.empty() && parse_suite(key.suite) != Suite::rsa;
  return JsonObject()
      .add("suite", key.suite)
      .add("dst", has_tag ? key.suite : key.dst)
      .add("public_key", to_hex(key.public_key))
      .add("message", to_hex(token.message))
      .add("signature", to_hex(token.signature))
      .add("key", key.key_name)
      .add("key_version", key.key_version)
      .add("expire_time", utc_time(key.expire_time))
      .add("state", state_name(state))
      .add("token", token.text())
      .line();
}

}  // namespace

ExitStatus issue_tokens(const GlobalOptions& global, const TokenOptions& options) {
  const Client client(global.client);
  Wallet wallet(options.wallet, settings(/*create=*/true));
  const std::size_t issued = wallet.issue(client, options.name, options.count);
  std::uint64_t ready = 0;
  for (const Balance& each : wallet.balance()) {
    if (each.key_name == options.name && !each.expired) ready += each.ready;
  }
  Stream::standard_output().write(global.json
                                      ? JsonObject()
                                            .add("key_name", options.name)
                                            .add("issued", issued)
                                            .add("ready", ready)
                                            .line()
                                      : "Got " + counted(issued) + " of " + excerpt(options.name) +
                                            "; the wallet has " + with_commas(ready) + " ready.\n");
  return ExitStatus::success;
}

ExitStatus take_tokens(const GlobalOptions& global, const TokenOptions& options) {
  const TokenState state = options.possibly_spent ? TokenState::possibly_spent : TokenState::ready;
  const std::vector<Token> taken =
      Wallet(options.wallet, settings()).take_many(options.name, options.count, state);
  std::string out;
  for (const Token& token : taken) {
    out += global.json ? JsonObject()
                             .add("key_name", token.key_name)
                             .add("key_version", token.key_version)
                             .add("token", token.text())
                             .line()
                       : token.text() + '\n';
  }
  try {
    Stream::standard_output().write(out);
  } catch (const std::exception& error) {
    throw std::runtime_error(
        error.what() + std::string("; the tokens are taken, and `token export --all` shows them"));
  }
  if (taken.size() == options.count) return ExitStatus::success;
  Stream::standard_error().write(
      "pairgate: the wallet had " + counted(taken.size()) + " of " + excerpt(options.name) +
      (options.possibly_spent ? " possibly spent" : " ready") + "; see pairgate token balance\n");
  return ExitStatus::invalid;
}

ExitStatus show_balance(const GlobalOptions& global, const TokenOptions& options) {
  return print_balance(global, Wallet(options.wallet, settings()));
}

ExitStatus export_tokens(const GlobalOptions& /*global*/, const TokenOptions& options) {
  const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  std::string out;
  Wallet(options.wallet, settings())
      .for_each([&](const Token& token, TokenState state, const TokenKey& key) {
        if (options.all || (state != TokenState::taken && now < key.expire_time))
          out += as_row(token, state, key);
        if (out.size() >= output_bytes) Stream::standard_output().write(std::exchange(out, {}));
      });
  Stream::standard_output().write(out);
  return ExitStatus::success;
}

ExitStatus show_seed(const GlobalOptions& global, const TokenOptions& options) {
  const std::string seed = Wallet(options.wallet, settings()).seed();
  Stream::standard_output().write(global.json ? JsonObject().add("seed", seed).line()
                                              : seed + '\n');
  return ExitStatus::success;
}

ExitStatus restore_wallet(const GlobalOptions& global, const TokenOptions& options) {
  const auto seed = to_hex<SecretText>(read_secret_hex(options.seed_file));
  return print_balance(
      global, Wallet::restore(options.wallet, view(seed), Client(global.client), settings()));
}

}  // namespace pairgate::cli
