// Numbers as people read them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pairgate {

// Three significant digits, or all the whole ones: "0.0123", "12.3", "12,345".
std::string figure(double value);

// For example "1 call" or "1,024 calls".
std::string counted(std::uint64_t count, std::string_view noun);

}  // namespace pairgate
