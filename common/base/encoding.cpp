#include "base/encoding.hpp"

#include <unicode/ucnv.h>

#include <array>

#include "base/text.hpp"
#include "base/wipe.hpp"

namespace pairgate {
namespace {

constexpr std::size_t longest_mark = 4;

icu::LocalUConverterPointer open_converter(const std::string& name) {
  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUConverterPointer converter(ucnv_open(name.c_str(), &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &status);
  if (U_SUCCESS(status) != 0 && !name.empty()) return converter;
  throw std::invalid_argument(excerpt(name) +
                              " is not an encoding such as windows-1252, shift_jis or utf-16le");
}

}  // namespace

struct TextDecoder::Conversion {
  WipedVector<char> bytes = WipedVector<char>(longest_mark);
  std::string_view unused;  // of `bytes`
  bool has_ended = false;
  bool is_malformed = false;

  icu::LocalUConverterPointer from, to;  // null if the bytes pass
  // ICU converts by way of UTF-16.
  Wiped<std::array<UChar, 1024>> pivot;
  UChar* pivot_read = pivot.value.data();
  UChar* pivot_written = pivot.value.data();
};

void check_encoding(const std::string& name) { open_converter(name); }

TextDecoder::TextDecoder(Source source, std::string encoding)
    : source_(std::move(source)), encoding_(std::move(encoding)) {}

TextDecoder::~TextDecoder() = default;

void TextDecoder::start() {
  Conversion& state = *(conversion_ = std::make_unique<Conversion>());
  std::size_t size = 0;
  while (size < longest_mark && !state.has_ended) {
    const std::size_t count = source_(std::span(state.bytes).subspan(size));
    size += count;
    state.has_ended = count == 0;
  }
  UErrorCode status = U_ZERO_ERROR;
  std::int32_t mark_size = 0;
  const char* marked = ucnv_detectUnicodeSignature(
      state.bytes.data(), static_cast<std::int32_t>(size), &mark_size, &status);
  // UTF-7's mark is plain ASCII, with which a password may start.
  const std::string_view shown = marked == nullptr ? "" : marked;
  if (shown == "UTF-7") mark_size = 0;
  if (mark_size > 0) encoding_ = shown == "UTF-8" ? "" : shown;
  if (!encoding_.empty()) {
    state.from = open_converter(encoding_);
    state.to = open_converter("UTF-8");
    state.bytes.resize(std::size_t{64} << 10);
  }
  state.unused = std::string_view(state.bytes.data(), size).substr(mark_size);
}

std::size_t TextDecoder::read(std::span<char> text) {
  if (!conversion_) start();
  Conversion& state = *conversion_;
  if (encoding_.empty()) {
    if (state.unused.empty()) return state.has_ended ? 0 : source_(text);
    const std::size_t count = state.unused.copy(text.data(), text.size());
    state.unused.remove_prefix(count);
    return count;
  }
  for (char* written = text.data();;) {
    UErrorCode status = U_ZERO_ERROR;
    const char* next = state.unused.data();
    ucnv_convertEx(state.to.getAlias(), state.from.getAlias(), &written, text.data() + text.size(),
                   &next, next + state.unused.size(), state.pivot.value.data(), &state.pivot_read,
                   &state.pivot_written, state.pivot.value.data() + state.pivot.value.size(),
                   /*reset=*/0, /*flush=*/static_cast<UBool>(state.has_ended), &status);
    state.unused.remove_prefix(next - state.unused.data());
    if (U_FAILURE(status) != 0 && status != U_BUFFER_OVERFLOW_ERROR && !state.is_malformed) {
      state.is_malformed = true;
      state.unused.remove_prefix(state.unused.size());
      continue;  // the pivot still holds the text before the fault
    }
    if (written != text.data()) return written - text.data();
    if (state.is_malformed) throw EncodingError("the text is not valid " + encoding_);
    if (state.has_ended) return 0;
    state.unused = {state.bytes.data(), source_(state.bytes)};
    state.has_ended = state.unused.empty();
  }
}

}  // namespace pairgate
