// A reader's receipt travels in its profile. It is a comment there, as no other client has use for
// it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace pairgate::toll {

void add_admission_to_profile(const std::filesystem::path& profile, std::string_view admission);
// Empty if there is no profile, or it has none that is well formed.
std::string admission_in_profile(const std::filesystem::path& profile);

}  // namespace pairgate::toll
