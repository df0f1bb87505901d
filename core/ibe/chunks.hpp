// The payload of an age file, which is also ours: chunks of 64 KiB under ChaCha20-Poly1305, each
// with its number in its nonce, and the last one marked (Hoang, Reyhanitabar, Rogaway and Vizár's
// STREAM).
#pragma once

#include "ibe/input.hpp"

namespace pairgate::ibe {

// The key is HKDF-SHA-256 of the file key, with this salt and the info "payload".
void seal_chunks(ByteView file_key, ByteView salt, Input& plaintext, const ByteWriter& out);
// Throws DecryptionError.
void open_chunks(ByteView file_key, ByteView salt, Input& ciphertext, const ByteWriter& out);

}  // namespace pairgate::ibe
