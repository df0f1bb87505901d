#include "base/password.hpp"

#include <utf8proc.h>

#include <array>
#include <stdexcept>

#include "base/bytes.hpp"

namespace pairgate {
namespace {

// Putting accents in order takes time that grows with the square of their number.
constexpr std::size_t most_bytes = 4096;

using CodePoints = WipedVector<utf8proc_int32_t>;

// Returns how many code points the result has, whether or not they fit. utf8proc's simpler calls
// would allocate for themselves, and free without wiping.
std::size_t decompose(ByteView text, CodePoints& out) {
  // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): the options are flags
  constexpr auto nfkd = static_cast<utf8proc_option_t>(UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT);
  const utf8proc_ssize_t count =
      utf8proc_decompose(text.data(), std::ssize(text), out.data(), std::ssize(out), nfkd);
  if (count < 0) throw std::invalid_argument("the password is not valid UTF-8: save it as UTF-8");
  return count;
}

// C0, Delete and C1.
bool is_control(utf8proc_int32_t code) { return code < 0x20 || (code >= 0x7f && code <= 0x9f); }

}  // namespace

std::string_view without_byte_order_mark(std::string_view text, const std::string& subject) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
    throw std::invalid_argument(subject + " is in UTF-16: save it as UTF-8");
  constexpr std::string_view mark = "\xef\xbb\xbf";
  return text.starts_with(mark) ? text.substr(mark.size()) : text;
}

WipedVector<char> prepare_password(std::string_view password) {
  if (password.size() > most_bytes) {
    throw std::invalid_argument("the password is longer than the limit of 4,096 bytes");
  }
  const ByteView text = view_of(without_byte_order_mark(password, "the password"));
  CodePoints codes;
  codes.resize(decompose(text, codes));
  decompose(text, codes);

  WipedVector<char> prepared;
  Wiped<std::array<utf8proc_uint8_t, 4>> encoded;
  for (const utf8proc_int32_t code : codes) {
    if (is_control(code)) continue;
    const utf8proc_ssize_t size = utf8proc_encode_char(code, encoded.value.data());
    prepared.insert(prepared.end(), encoded.value.begin(), encoded.value.begin() + size);
  }
  return prepared;
}

}  // namespace pairgate
