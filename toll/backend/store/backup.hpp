#pragma once

#include <filesystem>
#include <functional>

namespace pairgate::toll::backend {

// Writes a new data folder, while servers run, and changes nothing in the old. Whoever serves it is
// recovering. `add_files` is given the copy, for what is no database. Throws std::invalid_argument
// if the target exists, and std::runtime_error on damage. No copy is then left.
void back_up_folder(const std::filesystem::path& folder, const std::filesystem::path& target,
                    const std::function<void(const std::filesystem::path&)>& add_files);

}  // namespace pairgate::toll::backend
