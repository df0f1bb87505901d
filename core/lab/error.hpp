#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace pairgate::lab {

// Input that the lab refuses. docs/reference/lab.md lists the reasons.
class Error : public std::invalid_argument {
 public:
  // The reason must be a constant.
  Error(std::string_view reason, const std::string& message)
      : std::invalid_argument(message), reason_(reason) {}

  std::string_view reason() const noexcept { return reason_; }

 private:
  std::string_view reason_;
};

inline void require(bool holds, std::string_view reason, std::string_view message) {
  if (!holds) throw Error(reason, std::string(message));
}

inline constexpr std::string_view not_applicable = "not_applicable";
inline constexpr std::string_view too_large = "too_large";

}  // namespace pairgate::lab
