#include "cmdline/input/secret_file.hpp"

#include <boost/locale/utf.hpp>
#include <iterator>

#include "base/hex.hpp"
#include "base/text.hpp"
#include "cmdline/errors.hpp"
#include "cmdline/input/text_input.hpp"

namespace pairgate::cmdline {
namespace {

SecretText read_standard_input(std::size_t max_bytes) {
  FileSource source("-");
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
  if (path == "-") return read_standard_input(max_bytes);
  std::error_code unknown;
  // What does not look like a path may be the secret itself, and stays out of the message.
  if (path.find_first_of("./") == std::string::npos && !std::filesystem::exists(path, unknown))
    throw std::invalid_argument("there is no such file; give a file's path, and not its content");
  return read_private(path, max_bytes);
}

// iconv would leave a copy in its own buffers.
template <class Unit>
SecretText narrowed(std::string_view bytes, std::string_view encoding) {
  namespace utf = boost::locale::utf;
  const auto malformed = [&] { return FileError("it is not whole " + std::string(encoding)); };
  if (bytes.size() % sizeof(Unit) != 0) throw malformed();
  WipedVector<Unit> units(bytes.size() / sizeof(Unit));
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const std::size_t place = (encoding.ends_with("BE") ? ~i : i) % sizeof(Unit);
    units[i / sizeof(Unit)] |= static_cast<Unit>(static_cast<std::uint8_t>(bytes[i]) << 8 * place);
  }

  SecretText text;
  for (auto next = units.begin(); next != units.end();) {
    const utf::code_point code = utf::utf_traits<Unit>::decode(next, units.end());
    if (code == utf::illegal || code == utf::incomplete) throw malformed();
    utf::utf_traits<char>::encode(code, std::back_inserter(text));
  }
  return text;
}

SecretText decoded(SecretText text) {
  if (const char* wide = wide_encoding(view(text))) {
    const std::string_view encoding = wide;
    text = encoding.starts_with("UTF-16") ? narrowed<char16_t>(view(text), encoding)
                                          : narrowed<char32_t>(view(text), encoding);
  }
  if (view(text).starts_with(byte_order_mark))
    text.erase(text.begin(), text.begin() + byte_order_mark.size());
  return text;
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
            : "it must hold hex digits and nothing else");
  }
  if (count % 2 != 0)
    throw FileError("it has an odd number of hex digits (" + std::to_string(count) + ')');
  return bytes;
}

}  // namespace

SecretText read_secret_text(const std::string& path, std::size_t max_bytes) {
  return naming_file(path, [&] { return decoded(read_bytes(path, max_bytes)); });
}

SecretBytes read_secret_hex(const std::string& path, std::size_t max_bytes) {
  const SecretText text = read_secret_text(path, max_bytes);
  return naming_file(path, [&] { return secret_from_hex(view(text)); });
}

}  // namespace pairgate::cmdline
