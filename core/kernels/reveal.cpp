#include "kernels/reveal.hpp"

namespace pairgate::kernels {

Word revealed(Word word) { return word; }

}  // namespace pairgate::kernels
