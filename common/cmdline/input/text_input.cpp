#include "cmdline/input/text_input.hpp"

#include <algorithm>
#include <cstring>

#include "cmdline/errors.hpp"

namespace pairgate::cmdline {

bool TextInput::extend() {
  check_row_size(window().size());
  text_.erase(0, start_);
  start_ = 0;
  const std::size_t before = text_.size();
  while (text_.size() == before) {
    if (!decode_more()) return false;
    unify_line_ends(before);
  }
  return true;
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

bool TextInput::decode_more() {
  // Reported only now, so that the rows before the fault have been read.
  constexpr std::size_t longest_character = 4;
  if (decoder_ && undecoded_ >= (ended_ ? 1 : longest_character))
    throw FileError(line(text_.size()),
                    std::string("the text is not valid ") + decoder_->encoding());
  if (ended_) return false;

  const std::size_t count = source_.read(std::span(bytes_).subspan(undecoded_));
  ended_ = count == 0;
  undecoded_ += count;
  const std::string_view bytes(bytes_.data(), undecoded_);
  if (!decoder_) {
    if (!ended_ && bytes.size() < Decoder::opening_size) return true;
    decoder_.emplace(bytes);
  }
  undecoded_ = decoder_->decode(bytes, text_).size();
  std::memmove(bytes_.data(), bytes.data() + bytes.size() - undecoded_, undecoded_);
  return true;
}

void TextInput::unify_line_ends(std::size_t from) {
  std::size_t kept = from;
  while (from < text_.size()) {
    if (after_return_ && text_[from] == '\n') ++from;
    const std::size_t end = std::min(text_.find('\r', from), text_.size());
    std::memmove(&text_[kept], &text_[from], end - from);
    kept += end - from;
    after_return_ = end < text_.size();
    if (after_return_) text_[kept++] = '\n';
    from = end + 1;
  }
  text_.resize(kept);
}

void TextInput::check_row_size(std::size_t size) const {
  if (size > max_row_bytes) {
    throw FileError(line_, "the row is longer than the limit of " +
                               std::to_string(max_row_bytes >> 20) +
                               " MiB, or has a quote that is never closed");
  }
}

}  // namespace pairgate::cmdline
