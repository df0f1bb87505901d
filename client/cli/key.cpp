// `pairgate key`.
#include <algorithm>

#include "base/hex.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "cli/commands.hpp"
#include "cli/token/terms.hpp"
#include "cmdline/input/secret_file.hpp"
#include "cmdline/output/json.hpp"
#include "cmdline/output/stream.hpp"
#include "pairgate/curve.hpp"
#include "pairgate/keystore.hpp"

namespace pairgate::cli {
namespace {

JsonObject& add_version(JsonObject& object, const KeyVersion& version) {
  object.add("version", version.version)
      .add("state", state_name(version.state))
      .add("public_key", to_hex(version.public_key));
  return version.token_key ? add_terms(object, *version.token_key) : object;
}

// The fields of `chosen` are repeated beside the key's own.
std::string as_json(const StoredKey& key, const KeyVersion& chosen) {
  std::vector<JsonObject> versions;
  for (const KeyVersion& version : key.versions)
    add_version(versions.emplace_back(), version).add("create_time", utc_time(version.create_time));
  JsonObject object;
  object.add("name", key.name)
      .add("purpose", purpose_name(key.purpose))
      .add("suite", key.suite)
      .add_unless_empty("dst", key.dst)
      .add_unless_empty("warning", key.warning);
  return add_version(object, chosen).add("versions", versions).line();
}

std::string short_suite(const StoredKey& key) {
  const std::optional<Suite> suite = parse_suite(key.suite);
  return suite ? std::string(suite_alias(*suite)) : key.suite;
}

std::string as_text(const StoredKey& key) {
  std::string out = "name: " + key.name + "\npurpose: " + std::string(purpose_name(key.purpose)) +
                    "\nsuite: " + short_suite(key) + '\n';
  if (!key.dst.empty()) out += "dst: " + printable(key.dst) + '\n';
  for (const KeyVersion& version : key.versions) {
    out += "version " + std::to_string(version.version) + ": " +
           std::string(state_name(version.state)) + ", created " + utc_time(version.create_time) +
           "\n  public_key: " + to_hex(version.public_key) + '\n';
    if (version.token_key) out += terms_as_text(*version.token_key);
  }
  return out;
}

std::string as_row(const StoredKey& key, std::size_t name_width) {
  const auto padded = [](std::string_view text, std::size_t width) {
    return std::string(text) + std::string(std::max(width, text.size()) - text.size() + 2, ' ');
  };
  const KeyVersion& newest = key.versions.back();
  return padded(key.name, name_width) + padded(purpose_name(key.purpose), 5) +
         padded(short_suite(key), 8) + "version " + std::to_string(newest.version) + ", " +
         std::string(state_name(newest.state)) + '\n';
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
  Stream::standard_output().write(global.json ? as_json(key, key.versions.back()) : as_text(key));
  return ExitStatus::success;
}

StoredKey warned_of(StoredKey key) {
  if (!key.warning.empty()) Stream::standard_error().write("Warning: " + key.warning + ".\n");
  return key;
}

// The library's messages do not know the file.
template <class Open>
bls::SecretKey opened_from(const std::string& path, const Open& open) {
  return naming_file(path, [&] {
    try {
      return open();
    } catch (const std::invalid_argument& cause) {
      throw FileError(cause.what());
    }
  });
}

bls::SecretKey from_keystore(const KeyOptions& options) {
  if (options.keystore_file == "-" && options.password_file == "-")
    throw std::invalid_argument("standard input cannot give both the keystore and its password");
  const SecretText keystore = read_secret_text(options.keystore_file);
  const SecretText password = read_secret_text(options.password_file);
  bls::SecretKey key = opened_from(
      options.keystore_file, [&] { return bls::open_keystore(view(keystore), view(password)); });
  if (options.suite) return bls::SecretKey::from_bytes(*options.suite, key.bytes());
  return key;
}

bls::SecretKey from_secret_file(const std::string& path, Suite suite) {
  const SecretBytes secret = read_secret_hex(path);
  return opened_from(path, [&] {
    const std::size_t size = group::Curve::named(suite_curve(suite)).order().size();
    if (secret.size() != size) {
      throw FileError("a secret has " + std::to_string(2 * size) +
                      " hex digits, leading zeros included, but this has " +
                      std::to_string(2 * secret.size()));
    }
    return bls::SecretKey::from_bytes(suite, secret);
  });
}

bls::SecretKey secret_to_import(const KeyOptions& options) {
  if (options.suite == Suite::rsa)
    throw std::invalid_argument("an rsa key is created, and not imported");
  if (!options.keystore_file.empty()) return from_keystore(options);
  if (options.suite && !options.secret_file.empty())
    return from_secret_file(options.secret_file, *options.suite);
  if (options.suite && !options.seed_file.empty())
    return bls::derive_at_path(*options.suite, read_secret_hex(options.seed_file), options.path);
  throw std::invalid_argument(
      "give --keystore, --secret-file or --seed-file; see pairgate key import --help");
}

}  // namespace

ExitStatus create_key(const GlobalOptions& global, const KeyOptions& options) {
  const Client client(global.client);
  return show(global, warned_of(client.create_key(options.name, options.purpose, options.suite,
                                                  options.dst, options.terms)));
}

ExitStatus import_key(const GlobalOptions& global, const KeyOptions& options) {
  const Client client(global.client);
  const bls::SecretKey secret = secret_to_import(options);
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
  for (const StoredKey& key : keys) {
    Stream::standard_output().write(global.json ? as_json(key, key.versions.back())
                                                : as_row(key, name_width));
  }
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
  const auto [proof, public_key, version] =
      Client(global.client).prove_possession(options.name, options.version);
  JsonObject object;
  object.add("key_name", options.name)
      .add("key_version", version)
      .add("public_key", to_hex(public_key))
      .add("proof", to_hex(proof));
  Stream::standard_output().write(global.json ? object.line() : to_hex(proof) + '\n');
  return ExitStatus::success;
}

}  // namespace pairgate::cli
