#include "cli/input/secret_file.hpp"

#include <boost/locale/utf.hpp>
#include <iterator>

#include "cli/errors.hpp"
#include "cli/input/text_input.hpp"
#include "cli/text.hpp"
#include "files/secret_digits.hpp"

namespace pairgate::cli {
namespace {

using files::SecretText;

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
  return files::read_private(path, max_bytes);
}

// iconv would leave a copy in its own buffers.
template <class Unit>
SecretText narrowed(std::string_view bytes, std::string_view encoding) {
  namespace utf = boost::locale::utf;
  const auto malformed = [&] { return FileError("it is not whole " + std::string(encoding)); };
  if (bytes.size() % sizeof(Unit) != 0) throw malformed();
  kernels::WipedVector<Unit> units(bytes.size() / sizeof(Unit));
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
  if (const char* wide = wide_encoding(files::view(text))) {
    const std::string_view encoding = wide;
    text = encoding.starts_with("UTF-16") ? narrowed<char16_t>(files::view(text), encoding)
                                          : narrowed<char32_t>(files::view(text), encoding);
  }
  if (files::view(text).starts_with(byte_order_mark))
    text.erase(text.begin(), text.begin() + byte_order_mark.size());
  return text;
}

// Every branch here goes the same way for all digits.
SecretBytes secret_from_hex(std::string_view text) {
  text = trimmed(text);
  if (text.size() >= 2 && text.front() == '"' && text.back() == '"')
    text = text.substr(1, text.size() - 2);
  text = files::without_hex_prefix(text);

  SecretBytes bytes(text.size() / 2 + 1);
  std::size_t digits = 0;
  int all_values = 0;
  for (const char c : text) {
    if (c == ' ' || c == '\t' || c == '\r' || c == '\n') continue;
    const int value = files::digit_value(c);
    all_values |= value;
    std::uint8_t& byte = bytes[digits++ / 2];
    byte = static_cast<std::uint8_t>(byte << 4 | (value & 15));
  }
  if (digits == 0) throw FileError("it is empty");
  if (all_values < 0) {
    throw FileError(
        text.starts_with('{')
            ? "it is JSON, not hex: give the hex alone, or for a keystore use key import --keystore"
            : "it must hold hex digits and nothing else");
  }
  if (digits % 2 != 0)
    throw FileError("it has an odd number of hex digits (" + std::to_string(digits) + ')');
  bytes.resize(digits / 2);
  return bytes;
}

}  // namespace

SecretText read_secret_text(const std::string& path, std::size_t max_bytes) {
  return naming_file(path, [&] { return decoded(read_bytes(path, max_bytes)); });
}

SecretBytes read_secret_hex(const std::string& path, std::size_t max_bytes) {
  const SecretText text = read_secret_text(path, max_bytes);
  return naming_file(path, [&] { return secret_from_hex(files::view(text)); });
}

}  // namespace pairgate::cli
