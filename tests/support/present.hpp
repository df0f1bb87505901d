#pragma once

#include <optional>
#include <stdexcept>
#include <utility>

namespace pairgate::test {

// Its value. If it has none, the test fails.
template <class T>
T present(std::optional<T> maybe) {
  if (!maybe) throw std::logic_error("a value is missing");
  return std::move(*maybe);
}

}  // namespace pairgate::test
