// Table 8.2 of Knapp's thesis (2013) on this code: blind BLS against blind RSA-3072.
#pragma once

#include "race.hpp"

namespace pairgate::bench {

// RSA gains little from a batch, and signs too slowly for a full one.
inline constexpr std::size_t rsa_batch_size = 64;

struct ThesisTable {
  std::vector<Race> races;  // RSA is the rival
  std::size_t bls_bits = 0;
  std::size_t rsa_bits = 0;
};

ThesisTable thesis_table();

}  // namespace pairgate::bench
