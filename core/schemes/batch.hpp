#pragma once

#include "schemes/equations.hpp"

namespace pairgate::schemes {

// What check_each() says, found faster. Each equation has one term. It is never wrong about one
// that holds; each combination that it tries hides one that does not with probability 1/(2^64 - 1).
template <class S>
std::vector<bool> check_batch(const Engine& engine, std::span<const Equation<S>> equations);

}  // namespace pairgate::schemes
