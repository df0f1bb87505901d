#pragma once

#include "cmdline/input/record.hpp"

namespace pairgate::cmdline {

// Both read the JSON object at the front of the window into `record`, consume nothing, and return
// its length. They throw FileError if it names a field twice, or has none that a row needs.

// With simdjson, for the usual row: strict JSON, with nothing deeper than a list of plain values.
// For any other it gives nothing.
std::optional<std::size_t> parse_flat_object(TextInput& input, Schema schema, Record& record);

// With nlohmann/json, which is slower but takes comments and numbers of any length, reads no more
// of a pipe than it needs, and says where a row is malformed.
std::size_t parse_object(TextInput& input, Schema schema, Record& record);

}  // namespace pairgate::cmdline
