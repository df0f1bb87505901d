#pragma once

#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace pairgate::cmdline {

// Takes hex in either case, with spaces round it, after "0x" or PostgreSQL's "\x", or in the
// ="..." that keeps a spreadsheet from making it a number. If it is not hex, returns the rest of a
// sentence that says why, such as "has an odd number of hex digits (5)"; otherwise "".
std::string read_hex_field(std::string_view text, Bytes& out);

// The same, but it throws an Error whose sentence starts with `subject`.
template <class Error>
Bytes hex_of(const std::string& subject, std::string_view text) {
  Bytes bytes;
  if (const std::string fault = read_hex_field(text, bytes); !fault.empty())
    throw Error(subject + ' ' + fault);
  return bytes;
}

}  // namespace pairgate::cmdline
