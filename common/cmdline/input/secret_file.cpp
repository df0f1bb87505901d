#include "cmdline/input/secret_file.hpp"

#include <algorithm>
#include <iterator>

#include "base/hex.hpp"
#include "base/text.hpp"
#include "cmdline/errors.hpp"
#include "cmdline/input/text_input.hpp"

namespace pairgate::cmdline {
namespace {

template <class Source>
SecretText read_all(Source source, std::size_t max_bytes) {
  SecretText text;
  for (std::size_t size = 0; size <= max_bytes;) {
    if (size == text.size()) text.resize(std::min(2 * size + 4096, max_bytes + 1));
    const std::size_t count = source.read(std::span(text).subspan(size));
    if (count == 0) return {text.data(), text.data() + size};
    size += count;
  }
  throw FileError("it is longer than the limit of " + std::to_string(max_bytes) + " bytes");
}

SecretText read_bytes(const std::string& path, std::size_t max_bytes) {
  if (path == "-") return read_all(FileSource(path), max_bytes);
  std::error_code unknown;
  // What does not look like a path may be the secret itself, and stays out of the message.
  if (path.find_first_of("./") == std::string::npos && !std::filesystem::exists(path, unknown))
    throw std::invalid_argument("there is no such file; give a file's path, and not its content");
  return read_private(path, max_bytes);
}

SecretText decoded(const SecretText& bytes, const std::string& encoding) try {
  ViewSource source(view(bytes));
  // No byte becomes more than four.
  SecretText text = read_all(TextDecoder(std::bind_front(&ByteSource::read, &source), encoding),
                             4 * bytes.size());
  // Some programs end what they write with a zero byte.
  if (!text.empty() && text.back() == '\0') text.pop_back();
  if (view(text).find('\0') != std::string_view::npos)
    throw FileError("it is not text" + encoding_advice(view(text)));
  return text;
} catch (const EncodingError& error) {
  throw FileError(error.what());
}

// Every branch here goes the same way for all digits.
SecretBytes secret_from_hex(std::string_view text) {
  text = trimmed(text);
  if (text.size() >= 2 && text.front() == '"' && text.back() == '"')
    text = text.substr(1, text.size() - 2);
  text = hex_digits(text);

  SecretText digits;
  std::copy_if(text.begin(), text.end(), std::back_inserter(digits),
               [](char c) { return c != ' ' && c != '\t' && c != '\r' && c != '\n'; });
  const std::size_t count = digits.size();
  if (count == 0) throw FileError("it is empty");
  digits.resize(count + count % 2, '0');
  SecretBytes bytes(digits.size() / 2);
  if (!decode_hex(view(digits), bytes)) {
    throw FileError(
        text.starts_with('{')
            ? "it is JSON, not hex: give the hex alone, or for a keystore use key import --keystore"
            : "it must hold hex digits and nothing else" + encoding_advice(text));
  }
  if (count % 2 != 0)
    throw FileError("it has an odd number of hex digits (" + std::to_string(count) + ')');
  return bytes;
}

}  // namespace

SecretText read_secret_text(const std::string& path, const std::string& encoding,
                            std::size_t max_bytes) {
  return naming_file(path, [&] { return decoded(read_bytes(path, max_bytes), encoding); });
}

SecretBytes read_secret_hex(const std::string& path, const std::string& encoding,
                            std::size_t max_bytes) {
  const SecretText text = read_secret_text(path, encoding, max_bytes);
  return naming_file(path, [&] { return secret_from_hex(view(text)); });
}

}  // namespace pairgate::cmdline
