// The commands of `pairgate token` about keys: their list, their meters, and what follows a
// restore.
#include "base/hex.hpp"
#include "base/time.hpp"
#include "cli/commands.hpp"
#include "cli/token/terms.hpp"
#include "cmdline/input/secret_file.hpp"
#include "cmdline/output/file.hpp"
#include "cmdline/output/stream.hpp"
#include "openssl/sha256.hpp"
#include "pairgate/wallet.hpp"

namespace pairgate::cli {
namespace {

// The longest list, of RSA keys and in hex.
constexpr std::size_t max_list_bytes = 160 << 20;

TokenKeyList list_for(const GlobalOptions& global, const TokenOptions& options) {
  if (options.wallet.empty()) return Client(global.client).token_keys();
  return Wallet(options.wallet, {.create = false}).token_keys();
}

ExitStatus print(const GlobalOptions& global, const JsonObject& object, const std::string& text) {
  Stream::standard_output().write(global.json ? object.line() : text);
  return ExitStatus::success;
}

}  // namespace

ExitStatus show_token_keys(const GlobalOptions& global, const TokenOptions& options) {
  const TokenKeyList list = list_for(global, options);
  if (!options.out_file.empty()) {
    OutputFile out(options.out_file, OutputFile::Readers::usual, options.force);
    out.write(view_of(to_hex(list.encoding) + '\n'));
    out.finish();
    if (options.out_file == "-") return ExitStatus::success;
  }
  for (const TokenKey& key : list.keys) {
    JsonObject object;
    object.add("key_name", key.key_name)
        .add("key_version", key.key_version)
        .add("suite", key.suite)
        .add_unless_empty("dst", key.dst)
        .add("public_key", to_hex(key.public_key));
    print(global, add_terms(object, key),
          key.key_name + " version " + std::to_string(key.key_version) + ", announced " +
              utc_time(key.announce_time) + '\n' + terms_as_text(key));
  }
  (global.json ? Stream::standard_error() : Stream::standard_output())
      .write("head: " + list.head + '\n');
  return ExitStatus::success;
}

ExitStatus show_list_head(const GlobalOptions& global, const TokenOptions& options) {
  const TokenKeyList list = list_for(global, options);
  return print(global, JsonObject().add("head", list.head).add("size", list.keys.size()),
               list.head + '\n');
}

ExitStatus show_token_usage(const GlobalOptions& global, const TokenOptions& options) {
  for (const auto& [version, caller, issued] : Client(global.client).token_usage(options.name)) {
    print(global,
          JsonObject()
              .add("key_name", options.name)
              .add("key_version", version)
              .add("caller", caller)
              .add("issued", issued),
          "version " + std::to_string(version) + ", " +
              (caller.empty() ? "(no caller check)" : caller) + ": " + with_commas(issued) + '\n');
  }
  return ExitStatus::success;
}

ExitStatus take_back_list(const GlobalOptions& global, const TokenOptions& options) {
  const std::size_t added =
      Client(global.client).restore_token_keys(read_secret_hex(options.file, max_list_bytes));
  return print(global, JsonObject().add("added", added),
               "Entries that the server lacked: " + with_commas(added) + '\n');
}

ExitStatus resume_redemption(const GlobalOptions& global, const TokenOptions& options) {
  if (!options.yes) {
    throw std::invalid_argument(
        "tokens that were spent after the backup could be spent again; add --yes to accept that");
  }
  const std::size_t resumed = Client(global.client).resume_redemption(options.name);
  return print(global, JsonObject().add("key_name", options.name).add("resumed", resumed),
               "Versions that redeem again: " + with_commas(resumed) + '\n');
}

}  // namespace pairgate::cli
