// Certificates and keys as text, and in files.
#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "base/files.hpp"
#include "tls/x509.hpp"

namespace pairgate::tls {

// Empty if there is none, or if any one is damaged.
Chain parse_chain(std::string_view text);
// Null if there is none.
Key parse_public_key(std::string_view text);
Key parse_private_key(std::string_view text);

std::string to_pem(const Chain& chain);
std::string block_of(ByteView bytes, const char* label);
std::string public_pem(const Key& key);
SecretText private_pem(const Key& key);
std::string sealed_pem(const Key& key, std::string_view passphrase);
// Null if it does not open.
Key unseal_key(std::string_view text, std::string_view passphrase);

enum class Readers { owner, group };

// These throw std::invalid_argument, naming the file.
Chain read_chain(const std::filesystem::path& file);
Key read_private_key(const std::filesystem::path& file, Readers allowed);
// Those with this label, of which there must be one. The file must be for its owner alone.
std::vector<Bytes> read_private_blocks(const std::filesystem::path& file, const char* label);

// The complaint goes on from the file's name.
std::invalid_argument file_error(const std::filesystem::path& file, const std::string& complaint);

}  // namespace pairgate::tls
