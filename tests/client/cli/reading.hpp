// Reading text from memory as `pairgate verify` reads a file.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "cmdline/errors.hpp"
#include "cmdline/input/byte_source.hpp"

namespace pairgate::test {

// Hands out its bytes a few at a time, as a pipe may.
class MemorySource final : public cmdline::ByteSource {
 public:
  explicit MemorySource(std::string_view bytes, std::size_t step = std::string::npos)
      : rest_(bytes), step_(step) {}

  std::size_t read(std::span<char> buffer) override {
    const std::size_t count = rest_.copy(buffer.data(), std::min(buffer.size(), step_));
    rest_.remove_prefix(count);
    return count;
  }

  std::size_t unread() const { return rest_.size(); }

 private:
  std::string_view rest_;
  std::size_t step_;
};

using Lines = std::vector<std::string>;

struct Reading {
  // "id|suite|keys|messages|signature", with "|dst" if there is one, and with lists in brackets.
  // A row that reading has settled is "id|reason: detail".
  Lines rows;
  std::vector<std::uint64_t> lines;
  std::string error;
};

Reading read_all(cmdline::ByteSource& source, std::string_view default_suite = "s",
                 const std::string& encoding = {});

// Also checks that the result does not depend on where reads happen to end.
Reading read_all(std::string_view file, std::string_view default_suite = "s",
                 const std::string& encoding = {});

std::string replaced(std::string text, std::string_view from, std::string_view to);
std::string repeated(std::string_view text, std::size_t times);

// For ASCII text.
std::string widened(std::string_view text, std::size_t width, bool big_endian);

}  // namespace pairgate::test
