// Two ways to read the JSON object at the front of the window. Each fills `record`, consumes
// nothing, and returns the object's length.
#pragma once

#include "cmdline/input/record.hpp"

namespace pairgate::cmdline {

// Reads any object, with nlohmann/json. Throws FileError if it is malformed, names a field twice,
// or has none of the fields that a row needs.
std::size_t parse_object(TextInput& input, Schema schema, Record& record);

// A shortcut, several times as fast, for the usual row: one that is in the window already, and is
// made of ASCII strings without escapes, lists of them, whole numbers, true, false and null.
// It gives parse_object's result or nothing, so it never has an error to report.
std::optional<std::size_t> parse_plain_object(const TextInput& input, Schema schema,
                                              Record& record);

}  // namespace pairgate::cmdline
