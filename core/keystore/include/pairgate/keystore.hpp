// Secret keys as other tools keep them.
//
// Copies of passwords and secrets are wiped, and no error quotes one. Calls need 512 KiB of stack.
#pragma once

#include <string_view>

#include "pairgate/bls.hpp"

namespace pairgate::bls {

// Opens an EIP-2335 keystore, giving a key in the suite g2_pop. The password is UTF-8, in any
// normal form; control characters, line ends among them, do not count, and spaces do. Either text
// may start with a byte-order mark. `pubkey` may be absent, and `path`, `uuid` and unknown fields
// are ignored.
//
// Throws std::invalid_argument, naming the cause, if the password is wrong, the keystore is
// malformed or repeats a field, or its `pubkey` is not its secret's. It also does, before running
// the KDF, past these limits, which later releases may raise:
//
//   JSON       64 KiB, 1,000 values, 16 levels
//   password   4,096 bytes
//   scrypt     1 GiB of memory (128 n r) and n r p up to 2^24, which are 4 and 8 times the usual
//              cost; r up to 1,024 and p up to 64
//   PBKDF2     c up to 10,000,000
//   dklen      from 32 to 1,024
//
// Throws std::runtime_error if the memory for scrypt cannot be had. Unicode normalisation and
// scrypt are by their nature not constant time in the password.
SecretKey open_keystore(std::string_view json, std::string_view password);

// The key at a path such as "m/12381/3600/0/0/0" in the EIP-2333 tree of a seed, in constant time.
// After "m", which alone is the master key, come up to 32 decimal indices below 2^32, with no
// hardening marks. Throws std::invalid_argument if the path is malformed, or the seed has fewer
// than 32 bytes.
SecretKey derive_at_path(Suite suite, ByteView seed, std::string_view path);

}  // namespace pairgate::bls
