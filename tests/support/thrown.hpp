// What an action throws. Any other type of exception passes through, and fails the test.
#pragma once

#include <exception>
#include <string>

namespace pairgate::test {

// The error's reason, or "none".
template <class Error, class Action>
std::string refusal_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.reason();
  }
  return "none";
}

// The error's message, or "".
template <class Error = std::exception, class Action>
std::string complaint(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

}  // namespace pairgate::test
