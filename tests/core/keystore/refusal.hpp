#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "support/catch.hpp"

namespace pairgate::test {

// The message of the std::invalid_argument that `action` throws, or "" if it returns.
template <class Action>
std::string refusal_of(Action action) {
  try {
    action();
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
  return {};
}

inline void check_names(const std::string& refusal, std::string_view cause) {
  CAPTURE(refusal, cause);
  CHECK(refusal.find(cause) != std::string::npos);
}

}  // namespace pairgate::test
