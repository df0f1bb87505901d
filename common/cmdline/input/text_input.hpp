#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/encoding.hpp"
#include "cmdline/input/byte_source.hpp"

namespace pairgate::cmdline {

inline constexpr std::size_t max_row_bytes = std::size_t{32} << 20;

// A window that slides over a file's text, in UTF-8 with every line ending in '\n'. It holds one
// row and a little more, and throws FileError rather than hold a row past the limit.
class TextInput {
 public:
  // `encoding` is the one that the user named, if any.
  explicit TextInput(ByteSource& source, const std::string& encoding = {})
      : decoder_(std::bind_front(&ByteSource::read, &source), encoding) {}

  // The text read but not yet consumed. Views of it end at the next call that reads.
  std::string_view window() const { return std::string_view(text_).substr(start_); }

  // Reads more text into the window. False at the end of the file.
  bool extend();

  // The byte at `offset` in the window, reading as far as needed; nothing past the end.
  std::optional<char> peek(std::size_t offset) {
    while (start_ + offset >= text_.size()) {
      if (!extend()) return std::nullopt;
    }
    return text_[start_ + offset];
  }

  // The offset of the next `wanted` at or after `from`, reading as far as needed. If the file has
  // no more of them, the offset of its end.
  std::size_t find(char wanted, std::size_t from);

  // Drops `count` bytes, or as many as there are, from the front of the window.
  void consume(std::size_t count);

  // The number, from 1, of the line that holds `offset`.
  std::uint64_t line(std::size_t offset = 0) const;

 private:
  std::string_view read_piece();
  void append_with_one_line_end(std::string_view piece);
  void check_row_size(std::size_t size) const;

  TextDecoder decoder_;
  std::string piece_ = std::string(std::size_t{64} << 10, '\0');
  std::string text_;
  std::size_t start_ = 0;
  std::uint64_t line_ = 1;
  bool after_return_ = false;
  bool has_started_ = false;
  bool ended_ = false;
};

inline constexpr std::string_view byte_order_mark = "\ufeff";

// Empty, unless the text has zero bytes or is not UTF-8. Then the end of a message, which says what
// to do.
std::string encoding_advice(std::string_view text);

}  // namespace pairgate::cmdline
