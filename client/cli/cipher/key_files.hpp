// Keys in files, as one line of hex.
#pragma once

#include "base/hex.hpp"
#include "cli/commands.hpp"
#include "cmdline/input/secret_file.hpp"
#include "cmdline/output/file.hpp"

namespace pairgate::cli {

template <class Key>
Key read_key(const GlobalOptions& global, Text path) {
  const SecretBytes bytes = read_secret_hex(path, global.encoding);
  return naming_file<std::invalid_argument>(path, [&] { return Key::decode(bytes); });
}

inline void write_key(OutputFile& out, ByteView encoding) {
  auto text = to_hex<SecretBytes>(encoding);
  text.push_back('\n');
  out.write(text);
  out.finish();
}

}  // namespace pairgate::cli
