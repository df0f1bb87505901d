// Small files that may hold a secret, as people save them. Every copy is wiped, and no error quotes
// the content. The path "-" is standard input.
#pragma once

#include <cstdint>
#include <string>

#include "base/files.hpp"

namespace pairgate::cmdline {

inline constexpr std::size_t max_secret_file_bytes = 256 << 10;

// The text in UTF-8, with no byte-order mark. `encoding` is the one that the user named, if any.
// Throws FileError or std::invalid_argument, either of
// which names the file.
SecretText read_secret_text(const std::string& path, const std::string& encoding = {},
                            std::size_t max_bytes = max_secret_file_bytes);

// Hex in either case, with white space anywhere, and perhaps in quotes or after "0x". The time that
// it takes does not depend on the digits. Throws as read_secret_text does.
SecretBytes read_secret_hex(const std::string& path, const std::string& encoding = {},
                            std::size_t max_bytes = max_secret_file_bytes);

}  // namespace pairgate::cmdline
