// One event as one line, for the log and the audit log.
#pragma once

#include <string>
#include <string_view>

#include "telemetry/log.hpp"

namespace pairgate::telemetry {

inline constexpr std::size_t max_text_bytes = 2048;

// Appends the inside of a JSON string. Whatever the bytes, that is UTF-8 with no character that a
// terminal would act on or hide. Longer text is cut, and ends in "...".
void append_escaped(std::string& line, std::string_view text,
                    std::size_t max_bytes = max_text_bytes);

// Appends ,"name":value in JSON, and a space and name=value in text.
void append_field(std::string& line, const Field& field, LogFormat format = LogFormat::json,
                  std::size_t max_bytes = max_text_bytes);

// Now, as in 2030-01-31T23:59:58.123Z.
std::string timestamp();

}  // namespace pairgate::telemetry
