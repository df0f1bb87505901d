// Keeping secrets in small files, and out of core dumps.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "base/wipe.hpp"

namespace pairgate {

// Wiped when freed. Unlike a string, it never keeps short text inside itself.
using SecretText = WipedVector<char>;

inline std::string_view view(const SecretText& text) { return {text.data(), text.size()}; }

// For a message.
inline std::string quoted(const std::filesystem::path& file) { return '"' + file.string() + '"'; }

// Reads a whole file or pipe, leaving no other copy in this process. Throws std::invalid_argument,
// naming the file, if it cannot be read or is longer than `max_bytes`.
SecretText read_private(const std::filesystem::path& file, std::size_t max_bytes);

enum class Existing { replace, refuse };

// These two return false, with errno set, if they fail.
bool write_all(int descriptor, std::string_view content);
bool move_into_place(const std::string& draft, const std::filesystem::path& file,
                     Existing existing);

// Writes a file that only its owner can read. After a crash it is either whole or as it was. Throws
// std::runtime_error, naming the file.
void write_private(const std::filesystem::path& file, std::string_view content, Existing existing);

// Makes the names in a folder durable. Throws std::runtime_error.
void sync_folder(const std::filesystem::path& folder);

// Makes another program's file durable, with its name, where its kind and its file system allow.
// Throws std::runtime_error if the disk fails.
void sync_if_possible(const std::filesystem::path& file);

// From now on this process leaves no core dump, and its user's other processes cannot read it.
void forbid_core_dumps();

}  // namespace pairgate
