// `pairgate ibe`.
#include "base/hex.hpp"
#include "base/text.hpp"
#include "cli/cipher/key_files.hpp"
#include "cli/cipher/streams.hpp"
#include "cmdline/output/json.hpp"
#include "openssl/sha256.hpp"

namespace pairgate::cli {
namespace {

using Readers = OutputFile::Readers;

// Standard output is free for this only if the result went to a file.
ExitStatus report(const GlobalOptions& global, const CipherOptions& options,
                  const ibe::MasterKey& master, std::string_view identity) {
  if (global.json && options.out_file != "-") {
    JsonObject object;
    object.add("key_name", master.key_name)
        .add("key_version", master.key_version)
        .add("suite", suite_id(master.suite))
        .add("public_key", to_hex(master.public_key))
        .add_unless_empty("identity", identity);
    Stream::standard_output().write(object.line());
  }
  return ExitStatus::success;
}

ibe::IdentityKey key_named_in(const GlobalOptions& global, const CipherOptions& options,
                              Streams& streams) {
  const auto [name, version, identity] =
      opening(options.file, [&] { return ibe::recipient_of(streams.head()); });
  Stream::standard_error().write("Asking the server for the key of " + excerpt(identity) +
                                 " under " + excerpt(name) + ".\n");
  return Client(global.client).extract_key(name, identity, version);
}

}  // namespace

ExitStatus ibe_master(const GlobalOptions& global, const CipherOptions& options) {
  OutputFile out(options.out_file, Readers::usual, options.force);
  const ibe::MasterKey master = Client(global.client).master_key(options.name, options.version);
  write_key(out, master.encode());
  return report(global, options, master, {});
}

ExitStatus ibe_extract(const GlobalOptions& global, const CipherOptions& options) {
  OutputFile out(options.out_file, Readers::owner, options.force);
  const ibe::IdentityKey key =
      Client(global.client).extract_key(options.name, options.identity, options.version);
  write_key(out, key.encoding());
  return report(global, options, key.master(), key.identity());
}

ExitStatus ibe_encrypt(const GlobalOptions& global, const CipherOptions& options) {
  if (options.name.empty() && options.key_file.empty())
    throw std::invalid_argument("give --key or --master-file; see pairgate ibe encrypt --help");
  Streams streams(options, Readers::usual);
  const ibe::MasterKey master =
      options.key_file.empty() ? Client(global.client).master_key(options.name, options.version)
                               : read_key<ibe::MasterKey>(options);
  streams.encrypt([&](const ByteReader& in, const ByteWriter& out) {
    ibe::encrypt(master, options.identity, in, out, bytes_of(options.associated_data));
  });
  return report(global, options, master, options.identity);
}

ExitStatus ibe_decrypt(const GlobalOptions& global, const CipherOptions& options) {
  Streams streams(options, Readers::owner);
  const ibe::IdentityKey key = options.key_file.empty() ? key_named_in(global, options, streams)
                                                        : read_key<ibe::IdentityKey>(options);
  streams.decrypt([&](const ByteReader& in, const ByteWriter& out) {
    ibe::decrypt(key, in, out, bytes_of(options.associated_data));
  });
  return report(global, options, key.master(), key.identity());
}

}  // namespace pairgate::cli
