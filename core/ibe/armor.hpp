// Base64 as age uses it, and its PEM wrapping of a whole file.
#pragma once

#include <optional>
#include <string>

#include "ibe/input.hpp"

namespace pairgate::ibe {

inline constexpr std::size_t line_columns = 64;
inline constexpr std::size_t line_bytes = 48;

enum class Padding { without, with };

std::string to_base64(ByteView bytes, Padding padding);
// Nothing unless to_base64() gives this very text.
std::optional<Bytes> from_base64(std::string_view text, Padding padding);

// Calls `fill` with a writer whose bytes reach `out` armoured.
void write_armored(const ByteWriter& out, const std::function<void(const ByteWriter&)>& fill);

// The file's bytes, armoured or not. The reader throws DecryptionError.
ByteReader unarmored(ByteReader file);

}  // namespace pairgate::ibe
