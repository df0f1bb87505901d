// Secret keys as other tools keep them.
#pragma once

#include <string_view>

#include "pairgate/bls.hpp"

namespace pairgate::bls {

// Opens an EIP-2335 keystore, giving a key in the suite g2_pop. The password is UTF-8, in any
// normal form; control characters, line ends among them, do not count. Throws
// std::invalid_argument, naming the cause, if the password is wrong, the keystore is malformed, its
// `pubkey` is not its secret's, or its KDF would cost too much.
SecretKey open_keystore(std::string_view json, std::string_view password);

// The key at a path such as "m/12381/3600/0/0/0" in the EIP-2333 tree of a seed. Throws
// std::invalid_argument if the path is malformed, or the seed has fewer than 32 bytes.
SecretKey derive_at_path(Suite suite, ByteView seed, std::string_view path);

}  // namespace pairgate::bls
