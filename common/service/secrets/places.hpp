// Where a secret may be kept, and how it is taken away.
#pragma once

#include <filesystem>
#include <string_view>

namespace pairgate::secrets {

// Through symbolic links. Neither need exist.
bool is_inside(const std::filesystem::path& file, const std::filesystem::path& folder);

// From the least to the most durable.
enum class Medium { memory, container, disk };
// Of the nearest folder above it, if it does not exist.
Medium medium_of(const std::filesystem::path& place);

// These overwrite what the file held, once its name no longer leads there. Bytes that have another
// name are a copy that someone keeps, and stay. They throw std::runtime_error.
void replace_and_overwrite(const std::filesystem::path& file, std::string_view content);
void remove_and_overwrite(const std::filesystem::path& file);
void link_and_overwrite(const std::filesystem::path& file, const std::filesystem::path& target);

}  // namespace pairgate::secrets
