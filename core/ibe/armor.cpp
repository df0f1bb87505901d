#include "ibe/armor.hpp"

#include <openssl/evp.h>

#include "base/packing.hpp"
#include "openssl/sha256.hpp"

namespace pairgate::ibe {
namespace {

constexpr std::string_view first_line = "-----BEGIN AGE ENCRYPTED FILE-----";
constexpr std::string_view last_line = "-----END AGE ENCRYPTED FILE-----";
constexpr std::size_t most_white_space = 1024;
constexpr std::size_t piece_bytes = 1024 * line_bytes;

void skip_white_space(Input& input) {
  const ByteView ahead = input.peek(most_white_space);
  const auto is_space = [](std::uint8_t c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  input.take(std::find_if_not(ahead.begin(), ahead.end(), is_space) - ahead.begin());
}

class ArmorReader {
 public:
  // The input is at the first line.
  explicit ArmorReader(std::shared_ptr<Input> input) : input_(std::move(input)) {
    if (next_line() != first_line) throw broken();
  }

  std::size_t operator()(std::span<std::uint8_t> out) {
    while (pending_.size() < out.size() && !ended_) read_line();
    const std::size_t count = reader_of(pending_)(out);
    pending_.erase(pending_.begin(), pending_.begin() + static_cast<std::ptrdiff_t>(count));
    return count;
  }

 private:
  DecryptionError broken() const {
    return DecryptionError{"the armour is changed or cut off, at its line " +
                           std::to_string(line_) + "; even a space at a line's end is a change"};
  }

  std::string_view next_line() {
    ++line_;
    std::string_view line = input_->take_line(line_columns + 2);
    if (line.empty())
      throw DecryptionError("the ciphertext is cut off: its armour has no last line");
    if (line.ends_with('\n')) line.remove_suffix(1);
    if (line.ends_with('\r')) line.remove_suffix(1);
    return line;
  }

  void read_line() {
    if (input_->starts_with(last_line)) {
      input_->take(last_line.size());
      skip_white_space(*input_);
      if (!input_->peek(1).empty())
        throw DecryptionError("there is text after the armour's last line");
      ended_ = true;
      return;
    }
    const std::optional<Bytes> bytes = from_base64(next_line(), Padding::with);
    if (!bytes || bytes->empty() || bytes->size() > line_bytes || was_short_) throw broken();
    was_short_ = bytes->size() < line_bytes;
    put_bytes(pending_, *bytes);
  }

  std::shared_ptr<Input> input_;
  Bytes pending_;
  std::uint64_t line_ = 0;
  bool was_short_ = false;
  bool ended_ = false;
};

}  // namespace

std::string to_base64(ByteView bytes, Padding padding) {
  std::string text((bytes.size() + 2) / 3 * 4 + 1, '\0');
  text.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), bytes.data(),
                              static_cast<int>(bytes.size())));
  while (padding == Padding::without && text.ends_with('=')) text.pop_back();
  return text;
}

std::optional<Bytes> from_base64(std::string_view text, Padding padding) {
  std::string padded(text);
  padded.resize((text.size() + 3) / 4 * 4, '=');
  Bytes bytes(padded.size());
  if (EVP_DecodeBlock(bytes.data(), view_of(padded).data(), static_cast<int>(padded.size())) < 0)
    return std::nullopt;
  bytes.resize(std::min(text.find('='), text.size()) * 3 / 4);
  if (to_base64(bytes, padding) != text) return std::nullopt;
  return bytes;
}

void write_armored(const ByteWriter& out, const std::function<void(const ByteWriter&)>& fill) {
  std::string text = std::string(first_line) + '\n';
  Bytes pending;
  const auto add_lines = [&](std::size_t count) {
    for (std::size_t at = 0; at < count; at += line_bytes) {
      const ByteView line = ByteView(pending).subspan(at, std::min(line_bytes, count - at));
      text.append(to_base64(line, Padding::with)).push_back('\n');
    }
    pending.erase(pending.begin(), pending.begin() + static_cast<std::ptrdiff_t>(count));
  };
  fill([&](ByteView bytes) {
    put_bytes(pending, bytes);
    if (pending.size() < piece_bytes) return;
    add_lines(pending.size() - pending.size() % line_bytes);
    out(view_of(std::exchange(text, {})));
  });
  add_lines(pending.size());
  out(view_of(text.append(last_line) + '\n'));
}

ByteReader unarmored(ByteReader file) {
  auto input = std::make_shared<Input>(std::move(file));
  if (input->starts_with("age-")) {
    return [input](std::span<std::uint8_t> out) { return reader_of(input->take(out.size()))(out); };
  }
  if (input->starts_with("\xef\xbb\xbf")) input->take(3);  // as some editors save text
  skip_white_space(*input);
  if (input->starts_with(first_line)) return ArmorReader(input);
  throw DecryptionError(input->peek(1).empty() ? "the ciphertext is empty"
                                               : "it is not an age file, binary or armoured");
}

}  // namespace pairgate::ibe
