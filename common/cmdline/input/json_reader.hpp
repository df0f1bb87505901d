#pragma once

#include "cmdline/input/record.hpp"

namespace pairgate::cmdline {

// Consumes nothing.
bool looks_like_json(TextInput& input);

// Reads objects that follow one another, as in JSON Lines, or that sit in arrays.
std::unique_ptr<RecordReader> read_json(TextInput& input, Schema schema);

}  // namespace pairgate::cmdline
