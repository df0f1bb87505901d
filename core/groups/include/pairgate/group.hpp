// Group operations on public inputs, from bytes to bytes. A server runs them for Client::compute,
// and compute() runs them in this process. docs/reference/groups.md lays out each input and output.
//
// Nothing here is constant-time, so give it no secret. pairgate/curve.hpp is for those.
#pragma once

#include "pairgate/types.hpp"

namespace pairgate::group {

// In these three, later releases may add values, and a number never changes its meaning.
enum class Operation {
  unknown = 0,
  g1_add = 1,
  g2_add = 2,
  g1_msm = 3,
  g2_msm = 4,
  pairing_check = 5,  // whether a product of pairings is 1
  pairing = 6,        // that product itself
  map_g1 = 7,
  map_g2 = 8,
  hash_g1 = 9,
  hash_g2 = 10,
  validate_g1 = 11,
  validate_g2 = 12,
};

enum class Encoding {
  standard = 0,  // as in signatures: points go in compressed or not, and come out compressed
  evm = 1,       // as in EIP-196, EIP-197 and EIP-2537
};

enum class Fault {
  none = 0,
  unspecified = 1,  // a newer server gave a fault unknown to this release
  unknown_curve = 2,
  unknown_operation = 3,  // or encoding
  length = 4,
  encoding = 5,  // wrong flag bits or padding, or a number that is not reduced
  not_on_curve = 6,
  not_in_subgroup = 7,
  dst = 8,        // missing for a hash, or given for anything else
  too_large = 9,  // past a server's limit for one task; never given in process
};

// The enumerator's name.
std::string_view operation_name(Operation operation);
std::string_view fault_name(Fault fault);
// Operation::unknown for any other name.
Operation parse_operation(std::string_view name);

struct Task {
  std::string curve;  // "bls12-381", "alt-bn128" or "bls24-509"
  Operation operation = Operation::unknown;
  Bytes input{};
  Encoding encoding = Encoding::standard;
  std::string dst{};  // the domain tag of a hash
};

struct Result {
  Bytes output;  // empty if there is a fault
  Fault fault = Fault::none;
  std::string detail{};  // a sentence for people, which may change

  friend bool operator==(const Result&, const Result&) = default;
};

// A result for each task, in order. Any mix is fine, and like tasks share the lanes.
std::vector<Result> compute(std::span<const Task> tasks);

}  // namespace pairgate::group
