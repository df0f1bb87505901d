// `pairgate key`.
#include <fmt/format.h>

#include <algorithm>

#include "base/hex.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "cli/commands.hpp"
#include "cli/token/token.hpp"
#include "cmdline/input/secret_file.hpp"
#include "cmdline/input/text_input.hpp"
#include "cmdline/output/stream.hpp"
#include "pairgate/curve.hpp"
#include "pairgate/keystore.hpp"

namespace pairgate::cli {
namespace {

// A version of 0 means that none was named.
struct KeyOptions {
  std::string name;
  std::uint32_t version = 0;
  KeyPurpose purpose = KeyPurpose::sign;
  std::optional<Suite> suite;
  std::string dst;
  TokenTerms terms;
  std::string prefix;
  // Where an import finds its secret. Paths that are empty are not set.
  std::string keystore_file;
  std::string password_file;
  std::string secret_file;
  std::string seed_file;
  std::string path;
  // What it takes to destroy.
  bool all = false;
  bool yes = false;
};

Json as_json(const KeyVersion& version) {
  Json object{{"version", version.version},
              {"state", state_name(version.state)},
              {"public_key", to_hex(version.public_key)}};
  if (version.token_key) object.update(terms_as_json(*version.token_key));
  return object;
}

// The fields of the last version are repeated beside the key's own.
Json as_json(const StoredKey& key) {
  Json object{{"name", key.name}, {"purpose", purpose_name(key.purpose)}, {"suite", key.suite}};
  if (!key.dst.empty()) object["dst"] = key.dst;
  if (!key.warning.empty()) object["warning"] = key.warning;
  object.update(as_json(key.versions.back()));
  for (const KeyVersion& version : key.versions)
    object["versions"].emplace_back(as_json(version))["create_time"] =
        utc_time(version.create_time);
  return object;
}

std::string short_suite(const StoredKey& key) {
  const std::optional<Suite> suite = parse_suite(key.suite);
  return suite ? std::string(suite_alias(*suite)) : key.suite;
}

std::string as_text(const StoredKey& key) {
  std::string out = fmt::format("name: {}\npurpose: {}\nsuite: {}\n", key.name,
                                purpose_name(key.purpose), short_suite(key));
  if (!key.dst.empty()) out += "dst: " + printable(key.dst) + '\n';
  for (const KeyVersion& version : key.versions) {
    out += fmt::format("version {}: {}, created {}\n  public_key: {}\n", version.version,
                       state_name(version.state), utc_time(version.create_time),
                       to_hex(version.public_key));
    if (version.token_key) out += terms_as_text(*version.token_key);
  }
  return out;
}

std::string as_row(const StoredKey& key, std::size_t name_width) {
  const KeyVersion& newest = key.versions.back();
  return fmt::format("{:{}}  {:5}  {:8}  version {}, {}\n", key.name, name_width,
                     purpose_name(key.purpose), short_suite(key), newest.version,
                     state_name(newest.state));
}

// With a version other than 0, only that one is shown.
ExitStatus show(const GlobalOptions& global, StoredKey key, std::uint32_t version = 0) {
  if (version != 0)
    std::erase_if(key.versions, [&](const KeyVersion& one) { return one.version != version; });
  if (key.versions.empty()) {
    throw ServiceError(
        ServiceError::Code::not_found, "KEY_NOT_FOUND",
        "the key " + excerpt(key.name) + " has no version " + std::to_string(version));
  }
  return global.print(as_json(key), as_text(key));
}

StoredKey warned_of(StoredKey key) {
  if (!key.warning.empty()) note("Warning: " + key.warning + '.');
  return key;
}

bls::SecretKey from_keystore(const KeyOptions& options, Text encoding) {
  if (options.keystore_file == "-" && options.password_file == "-")
    throw std::invalid_argument("standard input cannot give both the keystore and its password");
  // A program wrote the keystore, so the named encoding is the password's alone.
  const SecretText keystore = read_secret_text(options.keystore_file, {});
  const SecretText password = read_secret_text(options.password_file, encoding);
  if (!is_utf8(view(password)))
    throw std::invalid_argument("the password is not UTF-8" + encoding_advice(view(password)));
  bls::SecretKey key = naming_file<std::invalid_argument>(
      options.keystore_file, [&] { return bls::open_keystore(view(keystore), view(password)); });
  if (options.suite) return bls::SecretKey::from_bytes(*options.suite, key.bytes());
  return key;
}

bls::SecretKey from_secret_file(Text path, Text encoding, Suite suite) {
  const SecretBytes secret = read_secret_hex(path, encoding);
  return naming_file<std::invalid_argument>(path, [&] {
    const std::size_t size = group::Curve::named(suite_curve(suite)).order().size();
    if (secret.size() != size) {
      throw std::invalid_argument(
          fmt::format("a secret has {} hex digits, leading zeros included, but this has {}",
                      2 * size, 2 * secret.size()));
    }
    return bls::SecretKey::from_bytes(suite, secret);
  });
}

bls::SecretKey secret_to_import(const KeyOptions& options, Text encoding) {
  if (options.suite == Suite::rsa)
    throw std::invalid_argument("an rsa key is created, and not imported");
  if (!options.keystore_file.empty()) return from_keystore(options, encoding);
  if (options.suite && !options.secret_file.empty())
    return from_secret_file(options.secret_file, encoding, *options.suite);
  if (options.suite && !options.seed_file.empty())
    return bls::derive_at_path(*options.suite, read_secret_hex(options.seed_file, encoding),
                               options.path);
  throw std::invalid_argument(
      "give --keystore, --secret-file or --seed-file; see pairgate key import --help");
}

ExitStatus create_key(const GlobalOptions& global, const KeyOptions& options) {
  const Client client(global.client);
  return show(global, warned_of(client.create_key(options.name, options.purpose, options.suite,
                                                  options.dst, options.terms)));
}

ExitStatus import_key(const GlobalOptions& global, const KeyOptions& options) {
  const Client client(global.client);
  const bls::SecretKey secret = secret_to_import(options, global.encoding);
  // Version 1, since a repeated import may find that the key has been rotated.
  return show(global,
              warned_of(client.import_key(options.name, secret, options.purpose, options.dst,
                                          options.terms)),
              1);
}

ExitStatus get_key(const GlobalOptions& global, const KeyOptions& options) {
  return show(global, Client(global.client).get_key(options.name), options.version);
}

ExitStatus list_keys(const GlobalOptions& global, const KeyOptions& options) {
  const std::vector<StoredKey> keys = Client(global.client).list_keys(options.prefix);
  std::size_t name_width = 0;
  for (const StoredKey& key : keys) name_width = std::max(name_width, key.name.size());
  for (const StoredKey& key : keys) global.print(as_json(key), as_row(key, name_width));
  return ExitStatus::success;
}

ExitStatus rotate_key(const GlobalOptions& global, const KeyOptions& options) {
  const Rotation rotation = Client(global.client).rotate_key(options.name, options.terms);
  return show(global, rotation.key, rotation.version);
}

ExitStatus disable_key(const GlobalOptions& global, const KeyOptions& options) {
  return show(global, Client(global.client).disable_key(options.name, options.version),
              options.version);
}

ExitStatus enable_key(const GlobalOptions& global, const KeyOptions& options) {
  return show(global, Client(global.client).enable_key(options.name, options.version),
              options.version);
}

ExitStatus destroy_key(const GlobalOptions& global, const KeyOptions& options) {
  if (options.version == 0 && !options.all)
    throw std::invalid_argument("say what to destroy, with --version N or --all");
  if (!options.yes)
    throw std::invalid_argument("a destroyed secret is gone for good; add --yes to confirm it");
  return show(global, Client(global.client).destroy_key(options.name, options.version),
              options.version);
}

ExitStatus prove_possession(const GlobalOptions& global, const KeyOptions& options) {
  const auto [proof, public_key, version, suite] =
      Client(global.client).prove_possession(options.name, options.version);
  return global.print({{"key_name", options.name},
                       {"key_version", version},
                       {"suite", suite},
                       {"public_key", to_hex(public_key)},
                       {"proof", to_hex(proof)}},
                      to_hex(proof) + '\n');
}

KeyPurpose purpose_in(Text name) {
  for (const KeyPurpose purpose :
       {KeyPurpose::sign, KeyPurpose::token, KeyPurpose::ibe, KeyPurpose::agree}) {
    if (name == purpose_name(purpose)) return purpose;
  }
  throw std::invalid_argument(excerpt(name) + " is not sign, token, ibe or agree");
}

void add_token_terms(Command command, TokenTerms& terms) {
  const std::string heading = "For a token key (default: as the version before, or as shown)";
  const auto take_start = [&](Text text) { terms.start_time = time_in(text); };
  const auto take_window = [&](Text text) { terms.window = length_in(text); };
  const auto take_grace = [&](Text text) { terms.grace = length_in(text); };
  for (const Option option :
       {command.parsed("--start", "TIME", take_start,
                       "When it starts to issue (as soon as it may)"),
        command.parsed("--window", "LENGTH", take_window, "How long it issues (30d)"),
        command.parsed("--grace", "LENGTH", take_grace,
                       "How long after that its tokens are redeemed (30d)"),
        command.number("--cap", terms.cap, 1, "Tokens in all (1073741824)"),
        command.number("--quota", terms.quota, 0, "Tokens for one caller (0, which is no limit)")})
    option.under(heading);
  const Option renew = command.flag(
      "--renew", [&] { terms.renew = true; }, "The server adds the next version by itself (yes)");
  command.flag(
             "--no-renew", [&] { terms.renew = false; }, "It does not")
      .excludes(renew.under(heading))
      .under(heading);
}

// Returns the option --suite.
Option add_new_key_options(Command command, KeyOptions& options, bool is_import) {
  const std::string usual = is_import ? "Needed, except for a keystore (g2-pop)"
                                      : "g1-basic by default, or for agree scott";
  const Option suite = command.parsed(
      "--suite", "SUITE", [&](Text name) { options.suite = suite_in(name); },
      usual + ": a ciphersuite ID, or one of\n" + suite_aliases());
  command.text("--dst", "TEXT", options.dst, "Replaces the suite's domain tag, for life");
  add_token_terms(command, options.terms);
  const Option purpose = command.parsed(
      "--purpose", is_import ? "PURPOSE=sign" : "PURPOSE",
      [&](Text name) { options.purpose = purpose_in(name); },
      "sign, token, ibe or agree, for life");
  if (!is_import) purpose.required();
  return suite;
}

void add_import_options(Command command, KeyOptions& options) {
  const Option suite = add_new_key_options(command, options, /*is_import=*/true);
  const Option keystore =
      command.text("--keystore", "FILE", options.keystore_file, "An EIP-2335 keystore");
  const Option password = command.text("--password-file", "FILE", options.password_file,
                                       "Its password, which stays on this machine");
  const Option secret =
      command.text("--secret-file", "FILE", options.secret_file, "The secret: big-endian hex");
  const Option seed =
      command.text("--seed-file", "FILE", options.seed_file, "An EIP-2333 seed: hex");
  const Option path = command.text("--path", "PATH", options.path, "Such as m/12381/3600/0/0/0");
  keystore.needs(password).excludes(secret).excludes(seed);
  password.needs(keystore);
  secret.needs(suite).excludes(seed);
  seed.needs(suite).needs(path);
  path.needs(seed);
  command.footer("One FILE may be - for standard input.");
}

}  // namespace

void add_key_commands(Command program) {
  static KeyOptions options;
  const Command group = program.group("key", "Manage the server's keys");
  const auto named = [&](Text name, auto body, Text help) {
    return group.add(name, body, options, help).argument("NAME", options.name, "The key");
  };
  const auto add_version = [](Command command, Text help) {
    return command.number("--version", options.version, 1, help);
  };
  add_new_key_options(named("create", create_key, "Make a key with a random secret"), options,
                      /*is_import=*/false);
  add_import_options(named("import", import_key, "Make a key from a keystore, secret or seed"),
                     options);
  add_version(named("get", get_key, "Show a key"), "Show only this version");
  const Command list = group.add("list", list_keys, options, "Show the keys that you may read");
  list.parsed(
      "--prefix", "TEXT", [](Text text) { options.prefix = text; },
      "Only the names that start with this");
  add_token_terms(named("rotate", rotate_key, "Add a version, for use from now or from its window"),
                  options.terms);
  const std::string which = "Only this version (default: all)";
  add_version(named("disable", disable_key, "Stop a key from signing and verifying"), which);
  add_version(named("enable", enable_key, "Undo disable"), which);
  const Command destroy = named("destroy", destroy_key, "Erase a disabled secret for good");
  const Option version = add_version(destroy, "The version to destroy");
  destroy.flag("--all", options.all, "Destroy every version").excludes(version);
  destroy.flag("--yes", options.yes, "Confirm it");
  add_version(named("prove", prove_possession, "Give a pop key's proof of possession"),
              "The key's version (default: the newest)");
}

}  // namespace pairgate::cli
