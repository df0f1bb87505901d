#include <algorithm>
#include <bitset>

#include "cmdline/input/json_object.hpp"

namespace pairgate::cmdline {
namespace {

using Kind = Value::Kind;

bool is_plain_text(std::string_view text) {
  const auto is_special = [](char c) {
    return static_cast<std::uint8_t>(static_cast<std::uint8_t>(c - ' ') > '~' - ' ' || c == '\\');
  };
  // Blocks of a fixed size with no early exit, which compilers turn into vector code.
  constexpr std::size_t block = 16;
  for (; text.size() >= block; text.remove_prefix(block)) {
    std::uint8_t special = 0;
    for (std::size_t i = 0; i < block; ++i) special |= is_special(text[i]);
    if (special != 0) return false;
  }
  return std::none_of(text.begin(), text.end(), is_special);
}

// Each step is false, or gives nothing, where the text is not what it asks for.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  std::size_t remaining() const { return rest_.size(); }

  bool take(char wanted) {
    while (rest_.starts_with(' ') || rest_.starts_with('\n') || rest_.starts_with('\t'))
      rest_.remove_prefix(1);
    if (!rest_.starts_with(wanted)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::optional<std::string_view> string() { return take('"') ? rest_of_string() : std::nullopt; }

  bool value(Value& out) {
    if (take('[')) return rest_of_list(out);
    if (!take('"')) return literal(out);
    const auto text = rest_of_string();
    if (!text) return false;
    out.kind = Kind::text;
    out.text = *text;
    return true;
  }

 private:
  std::optional<std::string_view> rest_of_string() {
    const std::size_t length = rest_.find('"');
    if (length == std::string_view::npos) return std::nullopt;
    const std::string_view text = rest_.substr(0, length);
    if (!is_plain_text(text)) return std::nullopt;
    rest_.remove_prefix(length + 1);
    return text;
  }

  bool rest_of_list(Value& out) {
    out.kind = Kind::list;
    out.list.clear();
    if (take(']')) return true;
    do {
      const auto text = string();
      if (!text || out.list.size() == max_list_entries) return false;
      out.list.emplace_back(*text);
    } while (take(','));
    return take(']');
  }

  bool literal(Value& out) {
    constexpr std::size_t longest = 19;
    const std::string_view word =
        rest_.substr(0, rest_.substr(0, longest + 1).find_first_of(",} \n"));
    rest_.remove_prefix(word.size());
    if (word == "null") return true;
    out.kind = Kind::literal;
    out.text = word;
    if (word == "true" || word == "false" || word == "0") return true;
    return !word.empty() && word.size() <= longest && word[0] != '0' &&
           std::all_of(word.begin(), word.end(), [](char c) { return c >= '0' && c <= '9'; });
  }

  std::string_view rest_;
};

}  // namespace

std::optional<std::size_t> parse_plain_object(const TextInput& input, Schema schema,
                                              Record& record) {
  record.reset(schema, input.line());
  Scanner scanner(input.window());
  std::bitset<64> seen;
  bool is_row = false;
  Value ignored;
  if (!scanner.take('{')) return std::nullopt;
  do {
    const auto name = scanner.string();
    if (!name || !scanner.take(':')) return std::nullopt;
    const auto field = find_field(schema, *name);
    if (field) {
      if (seen.test(*field)) return std::nullopt;
      seen.set(*field);
      is_row = is_row || schema[*field].marks_row;
    }
    if (!scanner.value(field ? record.values[*field] : ignored)) return std::nullopt;
  } while (scanner.take(','));
  if (!scanner.take('}') || !is_row) return std::nullopt;
  return input.window().size() - scanner.remaining();
}

}  // namespace pairgate::cmdline
