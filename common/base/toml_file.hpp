// Reading a TOML file of settings, without that library's headers.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace pairgate {

// A setting in a section is named "section.key". One that the file lacks reads as nothing.
//
// Calls throw std::invalid_argument, naming the file and the line. A value may be a secret, so no
// message quotes one.
class TomlFile {
 public:
  // Refuses a setting that is not `known`, and a "version" above `newest_version`.
  TomlFile(std::filesystem::path file, std::span<const std::string_view> known, int newest_version);
  // Wipes the text values.
  ~TomlFile();

  std::optional<std::string> text(std::string_view name) const;
  std::optional<std::vector<std::string>> texts(std::string_view name) const;
  // A relative one starts from the file's folder.
  std::optional<std::filesystem::path> path(std::string_view name) const;
  std::optional<std::int64_t> number(std::string_view name, std::int64_t least,
                                     std::int64_t most) const;
  std::optional<bool> flag(std::string_view name) const;

  // For a setting that the file has. The message goes on from its name: "must be ...".
  std::invalid_argument error(std::string_view name, const std::string& complaint) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pairgate
