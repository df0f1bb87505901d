// Keys in files, as one line of hex.
#pragma once

#include "base/hex.hpp"
#include "cli/commands.hpp"
#include "cmdline/input/secret_file.hpp"
#include "cmdline/output/file.hpp"

namespace pairgate::cli {

template <class Key>
Key read_key(const CipherOptions& options) {
  if (options.key_file == "-" && options.file == "-")
    throw std::invalid_argument("standard input cannot give both the key and the file");
  const SecretBytes encoding = read_secret_hex(options.key_file);
  return naming_file(options.key_file, [&] {
    try {
      return Key::decode(encoding);
    } catch (const std::invalid_argument& cause) {
      throw FileError(cause.what());
    }
  });
}

inline void write_key(OutputFile& out, ByteView encoding) {
  auto text = to_hex<SecretBytes>(encoding);
  text.push_back('\n');
  out.write(text);
  out.finish();
}

}  // namespace pairgate::cli
