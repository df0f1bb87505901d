// What the fuzz targets share. docs/internals/fuzzing.md describes them.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "pairgate/types.hpp"

namespace pairgate::fuzz {

// A target is a list of these, and an input's first byte picks one.
struct Check {
  std::string_view name;
  // Returns whether the parser took the input. An exception that escapes is a finding.
  bool (*run)(ByteView);
  // Inputs that it must take.
  std::vector<Bytes> seeds;
};

using Target = std::vector<Check>;

Target audit_logs();
Target broadcasts();
Target ciphertexts();
Target group_tasks();
Target input_files();
Target keystores();
Target lab_rows_and_seeds();
Target marks();
Target points();
Target proxies();
Target requests();
Target sessions();
Target tariffs();
Target timelock_files();
Target verdicts();
Target wallets();

// Ends the run with a finding unless the property holds.
void require(bool holds, const char* property);

// Whether the action throws this, the one error that is documented for it. That must have a
// message.
template <class Error, class Action>
bool refuses(Action action) {
  try {
    action();
  } catch (const Error& error) {
    require(*error.what() != '\0', "an error names its cause");
    return true;
  }
  return false;
}

// Takes a number from the front of the input. Bytes past its end count as 0.
std::uint64_t take_number(ByteView& input, std::size_t size = 1);
// Takes a byte for the length, and then up to that many.
ByteView take_field(ByteView& input);

std::string_view text_in(ByteView bytes);
Bytes to_bytes(std::string_view text);
Bytes joined(Bytes front, ByteView back);

// The run's one file, in a folder of its own.
const std::filesystem::path& scratch_file();
const std::filesystem::path& saved(ByteView content);
Bytes content_of(const std::filesystem::path& file);

}  // namespace pairgate::fuzz
