// The commands of `pairgate token` for a holder.
#include "pairgate/wallet.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/hex.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "cli/token/token.hpp"
#include "cmdline/input/secret_file.hpp"
#include "cmdline/output/stream.hpp"

namespace pairgate::cli {
namespace {

constexpr std::size_t output_bytes = 64 << 10;

struct HolderOptions {
  std::string name;
  std::string wallet;
  std::uint32_t count = 1;
  std::string seed_file;
  bool possibly_spent = false;
  bool all = false;
};

WalletOptions settings(bool create = false) {
  const auto warn = [](const Balance& balance) {
    note(fmt::format("pairgate: warning: {} of {} will expire at {}",
                     counted(balance.ready + balance.possibly_spent, "token"),
                     excerpt(balance.key_name), utc_time(balance.expire_time)));
  };
  return {.create = create, .on_expiring = warn};
}

ExitStatus print_balance(const GlobalOptions& global, const Wallet& wallet) {
  const std::vector<Balance> all = wallet.balance();
  if (all.empty()) note("The wallet has no tokens.");
  for (const Balance& each : all) {
    global.print({{"key_name", each.key_name},
                  {"key_version", each.key_version},
                  {"ready", each.ready},
                  {"possibly_spent", each.possibly_spent},
                  {"taken", each.taken},
                  {"expire_time", utc_time(each.expire_time)},
                  {"expired", each.expired}},
                 fmt::format("{} version {}: {} ready, {} possibly spent, {} taken; {} {}\n",
                             printable(each.key_name), each.key_version, with_commas(each.ready),
                             with_commas(each.possibly_spent), with_commas(each.taken),
                             each.expired ? "expired" : "expires", utc_time(each.expire_time)));
  }
  return ExitStatus::success;
}

// `verify` takes key_name in place of a public key, so the name goes under another.
std::string as_row(const Token& token, TokenState state, const TokenKey& key) {
  const bool has_tag = key.dst.empty() && parse_suite(key.suite) != Suite::rsa;
  return json_line({{"suite", key.suite},
                    {"dst", has_tag ? key.suite : key.dst},
                    {"public_key", to_hex(key.public_key)},
                    {"message", to_hex(token.message)},
                    {"signature", to_hex(token.signature)},
                    {"key", key.key_name},
                    {"key_version", key.key_version},
                    {"expire_time", utc_time(key.expire_time)},
                    {"state", state_name(state)},
                    {"token", token.text()}});
}

ExitStatus issue_tokens(const GlobalOptions& global, const HolderOptions& options) {
  const Client client(global.client);
  Wallet wallet(options.wallet, settings(/*create=*/true));
  const std::size_t issued = wallet.issue(client, options.name, options.count);
  std::uint64_t ready = 0;
  for (const Balance& each : wallet.balance()) {
    if (each.key_name == options.name && !each.expired) ready += each.ready;
  }
  return global.print(
      {{"key_name", options.name}, {"issued", issued}, {"ready", ready}},
      fmt::format("Got {} of {}; the wallet has {} ready.\n", counted(issued, "token"),
                  excerpt(options.name), with_commas(ready)));
}

ExitStatus take_tokens(const GlobalOptions& global, const HolderOptions& options) {
  const TokenState state = options.possibly_spent ? TokenState::possibly_spent : TokenState::ready;
  const std::vector<Token> taken =
      Wallet(options.wallet, settings()).take_many(options.name, options.count, state);
  std::string out;
  for (const Token& token : taken) {
    out += global.json ? json_line({{"key_name", token.key_name},
                                    {"key_version", token.key_version},
                                    {"token", token.text()}})
                       : token.text() + '\n';
  }
  try {
    Stream::standard_output().write(out);
  } catch (const std::exception& error) {
    throw std::runtime_error(
        error.what() + std::string("; the tokens are taken, and `token export --all` shows them"));
  }
  if (taken.size() == options.count) return ExitStatus::success;
  note(fmt::format("pairgate: the wallet had {} of {} {}; see pairgate token balance",
                   counted(taken.size(), "token"), excerpt(options.name),
                   options.possibly_spent ? "possibly spent" : "ready"));
  return ExitStatus::invalid;
}

ExitStatus show_balance(const GlobalOptions& global, const HolderOptions& options) {
  return print_balance(global, Wallet(options.wallet, settings()));
}

ExitStatus export_tokens(const GlobalOptions& /*global*/, const HolderOptions& options) {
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

ExitStatus show_seed(const GlobalOptions& global, const HolderOptions& options) {
  const std::string seed = Wallet(options.wallet, settings()).seed();
  return global.print({{"seed", seed}}, seed + '\n');
}

ExitStatus restore_wallet(const GlobalOptions& global, const HolderOptions& options) {
  const auto seed = to_hex<SecretText>(read_secret_hex(options.seed_file, global.encoding));
  return print_balance(
      global, Wallet::restore(options.wallet, view(seed), Client(global.client), settings()));
}

}  // namespace

void add_wallet_commands(Command group) {
  static HolderOptions options;
  const auto on_wallet = [&](Text name, auto body, Text help) {
    const Command command = group.add(name, body, options, help);
    command.text("--wallet", "FILE", options.wallet, "The wallet").required();
    return command;
  };
  const Command issue =
      on_wallet("issue", issue_tokens, "Get tokens, into a new or an existing wallet");
  issue.argument("NAME", options.name, "The token key");
  issue
      .number("--count", options.count, 0,
              "How many. Those from a run that was cut short count too")
      .required();

  const Command take =
      on_wallet("take", take_tokens, "Hand out tokens to spend, and never those again");
  take.argument("NAME", options.name, "The token key");
  take.number("--count", options.count, 1, "How many (default: 1)");
  take.flag("--possibly-spent", options.possibly_spent, "Take those that a restore brought back");

  on_wallet("balance", show_balance, "Count the wallet's tokens");
  on_wallet("export", export_tokens, "Print the tokens as rows for `verify`, and spend none")
      .flag("--all", options.all, "Also those that are taken or expired");
  on_wallet("seed", show_seed, "Print the secret from which the wallet can be restored");
  const Command restore = on_wallet("restore", restore_wallet, "Make a wallet again from its seed");
  restore
      .text("--seed-file", "FILE", options.seed_file,
            "What `token seed` printed, or - for standard input")
      .required();
}

}  // namespace pairgate::cli
