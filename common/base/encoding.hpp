// The one place where a file's bytes become text. Link pairgate_encoding for it: the core does not.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace pairgate {

class EncodingError : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

// Throws std::invalid_argument unless ICU knows an encoding of that name.
void check_encoding(const std::string& name);

// Turns a stream into UTF-8, and wipes its own copies. The encoding is the one that a byte-order
// mark shows, or else the one that is named. With neither, or with UTF-8's mark, the bytes pass
// unchecked, since hex reads the same in every code page. The mark is dropped.
class TextDecoder {
 public:
  // Waits for at least one byte, and returns how many it stored: 0 means the end.
  using Source = std::function<std::size_t(std::span<char>)>;

  // `encoding` may be empty.
  TextDecoder(Source source, std::string encoding);
  ~TextDecoder();

  // As a Source. Throws EncodingError at a malformed character, once the text before it is read.
  std::size_t read(std::span<char> text);

 private:
  struct Conversion;

  void start();

  Source source_;
  std::string encoding_;
  std::unique_ptr<Conversion> conversion_;  // from the first read on
};

}  // namespace pairgate
