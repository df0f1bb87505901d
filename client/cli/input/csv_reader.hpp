#pragma once

#include "cli/input/record.hpp"

namespace pairgate::cli {

// Reads a table with a header. Every value is text, or absent where a row ends early.
std::unique_ptr<RecordReader> read_csv(TextInput& input, Schema schema);

}  // namespace pairgate::cli
