// The commands of `pairgate token` about keys: their list, their meters, and what follows a
// restore.
#include <fmt/format.h>

#include "base/hex.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "cli/token/token.hpp"
#include "cmdline/input/secret_file.hpp"
#include "cmdline/output/file.hpp"
#include "cmdline/output/stream.hpp"
#include "pairgate/wallet.hpp"
#include "token_list/head.hpp"

namespace pairgate::cli {
namespace {

// The longest list, of RSA keys and in hex.
constexpr std::size_t max_list_bytes = 160 << 20;

struct ListOptions {
  std::string name;
  std::string wallet;
  std::string file;
  std::optional<token_list::Head> other_head;
  bool force = false;
  bool all = false;
  bool yes = false;
};

TokenKeyList list_for(const GlobalOptions& global, const ListOptions& options) {
  if (options.wallet.empty()) return Client(global.client).token_keys();
  Wallet wallet(options.wallet, {.create = false});
  TokenKeyList held = wallet.token_keys();
  if (options.other_head && options.other_head->size > held.keys.size())
    return wallet.refresh(Client(global.client));
  return held;
}

ExitStatus show_token_keys(const GlobalOptions& global, const ListOptions& options) {
  const TokenKeyList list = list_for(global, options);
  if (!options.file.empty()) {
    OutputFile out(options.file, OutputFile::Readers::usual, options.force);
    out.write(view_of(to_hex(list.encoding) + '\n'));
    out.finish();
    if (options.file == "-") return ExitStatus::success;
  }
  for (const TokenKey& key : list.keys) {
    Json object{{"key_name", key.key_name}, {"key_version", key.key_version}, {"suite", key.suite}};
    if (!key.dst.empty()) object["dst"] = key.dst;
    object["public_key"] = to_hex(key.public_key);
    object.update(terms_as_json(key));
    global.print(object,
                 fmt::format("{} version {}, announced {}\n{}", key.key_name, key.key_version,
                             utc_time(key.announce_time), terms_as_text(key)));
  }
  (global.json ? Stream::standard_error() : Stream::standard_output())
      .write("head: " + list.head + '\n');
  return ExitStatus::success;
}

ExitStatus show_list_head(const GlobalOptions& global, const ListOptions& options) {
  const TokenKeyList list = list_for(global, options);
  Json object{{"head", list.head}, {"size", list.keys.size()}};
  if (!options.other_head) return global.print(object, list.head + '\n');
  const token_list::Head& other = *options.other_head;
  list.check_head(other.text());
  object["extends"] = other.text();
  return global.print(object, token_list::agreement_text(list.head, other) + '\n');
}

ExitStatus show_token_usage(const GlobalOptions& global, const ListOptions& options) {
  for (const auto& [version, caller, issued] : Client(global.client).token_usage(options.name)) {
    global.print({{"key_name", options.name},
                  {"key_version", version},
                  {"caller", caller},
                  {"issued", issued}},
                 fmt::format("version {}, {}: {}\n", version,
                             caller.empty() ? "(no caller check)" : caller, with_commas(issued)));
  }
  return ExitStatus::success;
}

ExitStatus take_back_list(const GlobalOptions& global, const ListOptions& options) {
  const std::size_t added =
      Client(global.client)
          .restore_token_keys(read_secret_hex(options.file, global.encoding, max_list_bytes));
  return global.print({{"added", added}},
                      "Entries that the server lacked: " + with_commas(added) + '\n');
}

ExitStatus resume_redemption(const GlobalOptions& global, const ListOptions& options) {
  if (options.name.empty() && !options.all)
    throw std::invalid_argument("name a token key, or give --all");
  if (!options.yes) {
    throw std::invalid_argument(
        "tokens whose spends were lost could be spent again; add --yes to accept that");
  }
  const std::string name = options.all ? "*" : options.name;
  const std::size_t resumed = Client(global.client).resume_redemption(name);
  return global.print({{"key_name", name}, {"resumed", resumed}},
                      "Versions that redeem again: " + with_commas(resumed) + '\n');
}

}  // namespace

Json terms_as_json(const TokenKey& key) {
  return {{"announce_time", utc_time(key.announce_time)},
          {"start_time", utc_time(key.start_time)},
          {"end_time", utc_time(key.end_time)},
          {"expire_time", utc_time(key.expire_time)},
          {"cap", key.cap},
          {"quota", key.quota},
          {"renew", key.renew}};
}

std::string terms_as_text(const TokenKey& key) {
  return fmt::format("  issues from {} until {}, redeems until {}\n  cap {}, {}, {}\n",
                     utc_time(key.start_time), utc_time(key.end_time), utc_time(key.expire_time),
                     with_commas(key.cap),
                     key.quota == 0 ? "no quota" : "quota " + with_commas(key.quota),
                     key.renew ? "renews itself" : "does not renew");
}

void add_token_commands(Command program) {
  static ListOptions options;
  const Command group = program.group("token", "Get, keep and redeem anonymous tokens");
  add_wallet_commands(group);
  add_redeem_command(group);
  const auto on_list = [&](Text name, auto body, Text help) {
    const Command command = group.add(name, body, options, help);
    command.text("--wallet", "FILE", options.wallet,
                 "Use the list as this wallet last saw it, in place of the server's");
    return command;
  };
  const auto named = [&](Text name, auto body, Text help) {
    return group.add(name, body, options, help).argument("NAME", options.name, "The token key");
  };
  on_list("keys", show_token_keys, "Show the signed list of token keys")
      .output(options.file, options.force, "Also save the list, for take-back");
  on_list("head", show_list_head, "Print the list's head, to compare with other holders")
      .parsed(
          "--check", "HEAD", [](Text text) { options.other_head = token_list::Head::parse(text); },
          "Exit 0 only if this list is, or extends, the one with another holder's head");
  named("usage", show_token_usage, "Show how many tokens each caller was issued");
  group
      .add("take-back", take_back_list, options,
           "After a restore, give the server a newer list of token keys")
      .argument("FILE", options.file, "From `token keys --out`");
  const Command resume = group.add("resume", resume_redemption, options,
                                   "After a restore, a setback or damage, redeem again");
  const Option name = resume.text("NAME", "", options.name, "The token key");
  resume.flag("--all", options.all, "Every token key").excludes(name);
  resume.flag("--yes", options.yes, "Accept that tokens whose spends were lost can be spent again");
}

}  // namespace pairgate::cli
