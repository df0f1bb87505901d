// Private keys in the files of the CA's folder.
#pragma once

#include <filesystem>
#include <string>

#include "secrets/box.hpp"
#include "tls/x509.hpp"

namespace pairgate::tls {

// A PEM block. A file may have several, each under another box.
std::string sealed_block(const Key& key, const secrets::Box& box);

// Null unless a block opens with this box. A key in the clear, as the first release wrote it, needs
// none. Throws std::invalid_argument, naming the file, if that cannot be read or is open to others.
Key read_stored_key(const std::filesystem::path& file, const secrets::Box& box);

}  // namespace pairgate::tls
