// Users' text, which may hold anything, made safe to pass on.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pairgate {

// Without white space at either end, be it ASCII, no-break or zero-width.
std::string_view trimmed(std::string_view text);

// A name, trimmed and in lower case, with `joint` for each "-" and "_".
std::string spelled(std::string_view text, char joint);

bool is_utf8(std::string_view text);

enum class Lines { one, many };

// For a terminal: control characters, direction overrides and stray bytes become visible escapes.
std::string printable(std::string_view text, Lines lines = Lines::one);

// At most `max_bytes` of the text, with '?' for each byte that is not printable ASCII. The result
// is safe in a terminal, a log and a protobuf string, which must be UTF-8.
std::string ascii_prefix(std::string_view text, std::size_t max_bytes);

// For a message: printable, in quotes, and cut short if long.
std::string excerpt(std::string_view text);

// For example "1,024".
std::string with_commas(std::uint64_t number);

// For example "1,024 rows".
std::string count_of_rows(std::uint64_t count);

// Nothing unless the text is decimal digits alone, and the number fits.
std::optional<std::uint32_t> whole_number(std::string_view text);

}  // namespace pairgate
