#include "program/reader/admission_line.hpp"

#include <stdexcept>

#include "base/files.hpp"
#include "base/hex.hpp"
#include "protocol/basics.hpp"

namespace pairgate::toll {
namespace {

constexpr std::string_view admission_start = "\n# admission: ";
constexpr std::size_t max_profile_bytes = 4 << 20;

}  // namespace

void add_admission_to_profile(const std::filesystem::path& profile, std::string_view admission) {
  if (admission.empty()) return;
  SecretText text = read_private(profile, max_profile_bytes);
  const std::string line = std::string(admission_start) + to_hex(view_of(admission)) + '\n';
  text.insert(text.end(), line.begin(), line.end());
  write_private(profile, view(text), Existing::replace);
}

std::string admission_in_profile(const std::filesystem::path& profile) try {
  // A pipe can be read only once.
  if (std::error_code unseen; !std::filesystem::is_regular_file(profile, unseen)) return {};
  const SecretText text = read_private(profile, max_profile_bytes);
  const std::size_t start = view(text).find(admission_start);
  if (start == std::string_view::npos) return {};
  const std::string_view rest = view(text).substr(start + admission_start.size());
  return text_of(from_hex(rest.substr(0, rest.find('\n'))));
} catch (const std::invalid_argument&) {
  return {};
}

}  // namespace pairgate::toll
