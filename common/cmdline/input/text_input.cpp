#include "cmdline/input/text_input.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "cmdline/errors.hpp"

namespace pairgate::cmdline {
namespace {

void refuse_archives(std::string_view opening) {
  if (opening.starts_with("PK\3\4") || opening.starts_with("\xd0\xcf\x11\xe0"))
    throw FileError("this is a workbook or a ZIP archive, not text; save the rows as CSV");
  if (opening.starts_with("\x1f\x8b") || opening.starts_with("\x28\xb5\x2f\xfd") ||
      opening.starts_with("\xfd\x37z"))
    throw FileError("this file is compressed; unpack it, or pipe the text to \"-\"");
}

}  // namespace

std::string encoding_advice(std::string_view text) {
  if (text.find('\0') != std::string_view::npos)
    return "; it has zero bytes, so if it is UTF-16, add --encoding utf-16le or utf-16be";
  return is_utf8(text) ? "" : "; if it is in a code page, name that, as in --encoding windows-1252";
}

bool TextInput::extend() {
  check_row_size(window().size());
  text_.erase(0, start_);
  start_ = 0;
  const std::size_t before = text_.size();
  while (text_.size() == before && !ended_) append_with_one_line_end(read_piece());
  return text_.size() > before;
}

std::size_t TextInput::find(char wanted, std::size_t from) {
  while (true) {
    const std::size_t found = window().find(wanted, from);
    if (found != std::string_view::npos) return found;
    from = std::max(from, window().size());
    if (!extend()) return window().size();
  }
}

void TextInput::consume(std::size_t count) {
  count = std::min(count, window().size());
  check_row_size(count);
  line_ = line(count);
  start_ += count;
}

std::uint64_t TextInput::line(std::size_t offset) const {
  const std::string_view text = window().substr(0, offset);
  std::uint64_t number = line_;
  for (auto at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1))
    ++number;
  return number;
}

std::string_view TextInput::read_piece() try {
  const std::string_view piece(piece_.data(), decoder_.read(piece_));
  ended_ = piece.empty();
  if (!std::exchange(has_started_, true)) refuse_archives(piece);
  return piece;
} catch (const EncodingError& error) {
  throw FileError(line(text_.size()), error.what());
}

void TextInput::append_with_one_line_end(std::string_view piece) {
  while (!piece.empty()) {
    if (after_return_ && piece.front() == '\n') piece.remove_prefix(1);
    const std::size_t end = piece.find('\r');
    text_ += piece.substr(0, end);
    after_return_ = end != std::string_view::npos;
    if (!after_return_) return;
    text_ += '\n';
    piece.remove_prefix(end + 1);
  }
}

void TextInput::check_row_size(std::size_t size) const {
  if (size > max_row_bytes) {
    throw FileError(line_, "the row is longer than the limit of " +
                               std::to_string(max_row_bytes >> 20) +
                               " MiB, or has a quote that is never closed");
  }
}

}  // namespace pairgate::cmdline
