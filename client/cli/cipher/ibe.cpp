// `pairgate ibe`.
#include "base/hex.hpp"
#include "base/text.hpp"
#include "cli/cipher/key_files.hpp"
#include "cli/cipher/streams.hpp"

namespace pairgate::cli {
namespace {

using Readers = OutputFile::Readers;

struct IbeOptions : StreamOptions {
  std::string name;
  std::uint32_t version = 0;
  std::string identity;
  std::string key_file;
  std::string associated_data;
};

template <class Key>
Key key_beside_file(const GlobalOptions& global, const IbeOptions& options) {
  if (options.key_file == "-" && options.file == "-")
    throw std::invalid_argument("standard input cannot give both the key and the file");
  return read_key<Key>(global, options.key_file);
}

// Standard output is free for this only if the result went to a file.
ExitStatus report(const GlobalOptions& global, const IbeOptions& options,
                  const ibe::MasterKey& master, std::string_view identity) {
  if (options.out_file == "-") return ExitStatus::success;
  Json object{{"key_name", master.key_name},
              {"key_version", master.key_version},
              {"suite", suite_id(master.suite)},
              {"public_key", to_hex(master.public_key)}};
  if (!identity.empty()) object["identity"] = identity;
  return global.print(object, "");
}

ExitStatus ibe_master(const GlobalOptions& global, const IbeOptions& options) {
  OutputFile out(options.out_file, Readers::usual, options.force);
  const ibe::MasterKey master = Client(global.client).master_key(options.name, options.version);
  write_key(out, master.encode());
  return report(global, options, master, {});
}

ExitStatus ibe_extract(const GlobalOptions& global, const IbeOptions& options) {
  OutputFile out(options.out_file, Readers::owner, options.force);
  const ibe::IdentityKey key =
      Client(global.client).extract_key(options.name, options.identity, options.version);
  write_key(out, key.encoding());
  return report(global, options, key.master(), key.identity());
}

ExitStatus ibe_encrypt(const GlobalOptions& global, const IbeOptions& options) {
  if (options.name.empty() && options.key_file.empty())
    throw std::invalid_argument("give --key or --master-file; see pairgate ibe encrypt --help");
  Streams streams(options, Readers::usual);
  const ibe::MasterKey master =
      options.key_file.empty() ? Client(global.client).master_key(options.name, options.version)
                               : key_beside_file<ibe::MasterKey>(global, options);
  streams.encrypt([&](const ByteReader& in, const ByteWriter& out) {
    ibe::encrypt(master, options.identity, in, out, bytes_of(options.associated_data));
  });
  return report(global, options, master, options.identity);
}

ExitStatus ibe_decrypt(const GlobalOptions& global, const IbeOptions& options) {
  Streams streams(options, Readers::owner);
  const auto decrypt_with = [&](const auto& key, std::string_view identity) {
    streams.decrypt([&](const ByteReader& in, const ByteWriter& out) {
      ibe::decrypt(key, in, out, bytes_of(options.associated_data));
    });
    return report(global, options, key.master(), identity);
  };
  if (!options.key_file.empty()) {
    const auto key = key_beside_file<ibe::IdentityKey>(global, options);
    return decrypt_with(key, key.identity());
  }

  const ByteView start = streams.head();
  ibe::Recipient to;
  const ibe::FileKey key = naming_file<DecryptionError>(options.file, [&] {
    to = ibe::recipient_of(start);
    note("Asking the server to open a file for " + excerpt(to.identity) + " under " +
         excerpt(to.key_name) + '.');
    return Client(global.client)
        .file_key(to.key_name, to.identity, start, bytes_of(options.associated_data));
  });
  return decrypt_with(key, to.identity);
}

}  // namespace

void add_ibe_commands(Command program) {
  static IbeOptions options;
  const Command group = program.group("ibe", "Encrypt to a name, and decrypt");
  const auto add_data = [](Command command, Text help) {
    command.text("--associated-data", "TEXT", options.associated_data, help);
  };
  const std::string version_help = "The master key's version (default: the newest)";

  const Command encrypt =
      add_filter(group, "encrypt", ibe_encrypt, options, "Encrypt a file to an identity");
  encrypt.text("--identity,--to", "TEXT", options.identity, "Who can decrypt it").required();
  const Option key = encrypt.text("--key", "NAME", options.name, "The server's master key");
  encrypt.number("--version", options.version, 1, version_help).needs(key);
  encrypt
      .text("--master-file", "FILE", options.key_file,
            "From `ibe master`; then no server is needed")
      .excludes(key);
  add_data(encrypt, "Text that decryption must give again");

  const Command extract =
      group.add("extract", ibe_extract, options, "Get an identity's private key");
  extract.argument("NAME", options.name, "The master key");
  extract.text("--identity", "TEXT", options.identity, "Whose key to get").required();
  extract.number("--version", options.version, 1, version_help);
  extract.output(options.out_file, options.force, "Where to keep it, or - for standard output")
      .required();

  const Command decrypt = add_filter(group, "decrypt", ibe_decrypt, options, "Decrypt a file");
  decrypt.text("--key-file", "FILE", options.key_file,
               "From `ibe extract` (default: ask the server for this one file's key)");
  add_data(decrypt, "What it was encrypted with");

  const Command master = group.add("master", ibe_master, options,
                                   "Get a master key's public half, to encrypt offline");
  master.argument("NAME", options.name, "The master key");
  master.number("--version", options.version, 1, version_help);
  master.output(options.out_file, options.force, "Where to keep it (default: standard output)");
}

}  // namespace pairgate::cli
