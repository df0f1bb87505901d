// What decoding a message would cost, found without allocating. Two bytes on the wire can decode
// into a hundred, so a limit on bytes is no useful limit on memory.
#pragma once

#include <google/protobuf/descriptor.h>

#include <cstddef>
#include <string_view>

namespace pairgate::wire {

struct ValueCount {
  // At every depth, each time that one occurs.
  std::size_t fields = 0;
  // The fields that take memory of their own, which are all but the single numbers that the type
  // declares. A packed list of numbers counts as one for every two bytes.
  std::size_t values = 0;
  // The counts then say nothing, since a decoder may get further before it fails.
  bool is_malformed = false;
};

// It stops once a count is past its limit in wire/limits.hpp.
ValueCount count_values(std::string_view bytes, const google::protobuf::Descriptor& type);

// How often a top-level field occurs before anything malformed. It stops once that is past `most`,
// or once it has seen more fields than any request may have.
std::size_t count_field(std::string_view bytes, int field_number, std::size_t most);

}  // namespace pairgate::wire
