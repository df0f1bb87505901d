#pragma once

#include "kernels/limbs.hpp"

namespace pairgate::kernels {

// Returns a word that derives from a secret, but that the caller may branch on. The constant-time
// check links its own version, and reports every other branch on a secret.
Word revealed(Word word);

}  // namespace pairgate::kernels
