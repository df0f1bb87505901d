// The options of `pairgate token`, and of a token key's versions.
#pragma once

#include "cli/options/kinds.hpp"

namespace pairgate::cli::options {

inline void add_token_terms(Command* command, TokenTerms& terms) {
  const std::string group = "For a token key (default: as the version before, or as shown)";
  const auto add = [&](Text flag, Text kind, const std::function<void(Text)>& take, Text help) {
    add_parsed(command, flag, kind, take, help)->group(group);
  };
  add(
      "--start", "TIME", [&](Text text) { terms.start_time = time_for("--start", text); },
      "When it starts to issue (as soon as it may)");
  add(
      "--window", "LENGTH", [&](Text text) { terms.window = length_for("--window", text); },
      "How long it issues (30d)");
  add(
      "--grace", "LENGTH", [&](Text text) { terms.grace = length_for("--grace", text); },
      "How long after that its tokens are redeemed (30d)");
  add(
      "--cap", "N", [&](Text text) { terms.cap = long_number_for("--cap", text, 1); },
      "Tokens in all (1073741824)");
  add(
      "--quota", "N", [&](Text text) { terms.quota = long_number_for("--quota", text, 0); },
      "Tokens for one caller (0, which is no limit)");
  auto* renew = command->add_flag_callback(
      "--renew", [&] { terms.renew = true; }, "The server adds the next version by itself (yes)");
  command->add_flag_callback(
             "--no-renew", [&] { terms.renew = false; }, "It does not")
      ->excludes(renew->group(group))
      ->group(group);
}

inline CLI::Option* add_count(Command* command, TokenOptions& token, std::uint32_t least,
                              Text help) {
  return add_parsed(
      command, "--count", "N",
      [&token, least](Text text) { token.count = number_for("--count", text, least); }, help);
}

inline void add_holder_commands(Choice& choice, Command* group, TokenOptions& token) {
  const auto on_wallet = [&](Text name, auto body, Text help) {
    Command* command = choice.add(group, name, body, token, help);
    add_text(command, "--wallet", "FILE", token.wallet, "The wallet")->required();
    return command;
  };
  Command* issue = on_wallet("issue", issue_tokens, "Get tokens, into a new or an existing wallet");
  add_name(issue, token.name, "The token key");
  add_count(issue, token, 0, "How many. Those from a run that was cut short count too")->required();

  Command* take = on_wallet("take", take_tokens, "Hand out tokens to spend, and never those again");
  add_name(take, token.name, "The token key");
  add_count(take, token, 1, "How many (default: 1)");
  take->add_flag("--possibly-spent", token.possibly_spent,
                 "Take those that a restore brought back");

  on_wallet("balance", show_balance, "Count the wallet's tokens");
  on_wallet("export", export_tokens, "Print the tokens as rows for `verify`, and spend none")
      ->add_flag("--all", token.all, "Also those that are taken or expired");
  on_wallet("seed", show_seed, "Print the secret from which the wallet can be restored");
  add_text(on_wallet("restore", restore_wallet, "Make a wallet again from its seed"), "--seed-file",
           "FILE", token.seed_file, "What `token seed` printed, or - for standard input")
      ->required();
}

inline void add_tokens(Choice& choice, Command* group, TokenOptions& token) {
  group->require_subcommand(0, 1);
  add_holder_commands(choice, group, token);
  const auto named = [&](Text name, auto body, Text help) {
    Command* command = choice.add(group, name, body, token, help);
    add_name(command, token.name, "The token key");
    return command;
  };
  Command* redeem =
      named("redeem", redeem_tokens, "As a backend, accept tokens and mark them spent");
  auto* file = add_text(redeem, "FILE", "", token.file,
                        "A token to a line, or rows with a token and an optional id, as\n"
                        "JSON Lines, a JSON array or CSV; or - for standard input");
  add_text(redeem, "--token", "HEX", token.token, "One token")->excludes(file);
  add_text(redeem, "--context", "HEX", token.context,
           "16 bytes, to repeat a run that failed (default: random)");

  const auto on_list = [&](Text name, auto body, Text help) {
    Command* command = choice.add(group, name, body, token, help);
    add_text(command, "--wallet", "FILE", token.wallet,
             "Use the list as this wallet last saw it, in place of the server's");
    return command;
  };
  add_output(on_list("keys", show_token_keys, "Show the signed list of token keys"), token,
             "Also save the list, for take-back");
  on_list("head", show_list_head, "Print the list's head, to compare with other holders");

  named("usage", show_token_usage, "Show how many tokens each caller was issued");
  Command* back = choice.add(group, "take-back", take_back_list, token,
                             "After a restore, give the server a newer list of token keys");
  add_text(back, "FILE", "", token.file, "From `token keys --out`")->required();
  named("resume", resume_redemption, "After a restore, redeem under this key again")
      ->add_flag("--yes", token.yes,
                 "Accept that tokens spent since the backup can be spent again");
}

}  // namespace pairgate::cli::options
