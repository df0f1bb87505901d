#include <algorithm>
#include <cstdint>

#include "harness.hpp"
#include "progress/mark.hpp"

namespace pairgate::fuzz {
namespace {

bool check_mark_bytes(ByteView input) {
  const auto numbers = progress::decode_mark(input);
  if (!numbers) return false;
  const Bytes again = progress::encode_mark(*numbers);
  require(std::equal(again.begin(), again.end(), input.begin(), input.end()),
          "a mark has one encoding");
  require(*std::min_element(numbers->begin(), numbers->end()) >= 0, "no count is negative");
  return true;
}

// Past the checksum, which a fuzzer cannot guess.
bool check_mark_numbers(ByteView input) {
  progress::Numbers numbers;
  while (!input.empty()) numbers.push_back(static_cast<std::int64_t>(take_number(input, 8)));
  return check_mark_bytes(progress::encode_mark(numbers));
}

}  // namespace

Target marks() {
  return {{"bytes", check_mark_bytes, {progress::encode_mark({7}), progress::encode_mark({1, 2})}},
          {"numbers", check_mark_numbers, {Bytes(16)}}};
}

}  // namespace pairgate::fuzz
