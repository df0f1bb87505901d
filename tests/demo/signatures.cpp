// demo_signatures FILE [ROWS]: writes signed tickets as CSV, and spoils a few.
// Each spoiled row's index, id and due reason go to standard output.
#include <algorithm>
#include <charconv>
#include <fstream>
#include <future>
#include <iostream>
#include <thread>

#include "base/hex.hpp"
#include "pairgate/bls.hpp"

namespace pairgate::test {
namespace {

constexpr Suite suite = Suite::g1_basic;
constexpr std::size_t min_rows = 100;
constexpr std::size_t max_rows = 1'000'000;

// A few seconds' work on any kernel.
std::size_t default_rows() {
  if (kernel_name() == "ifma") return 100'000;
  return kernel_name() == "adx" ? 20'000 : 10'000;
}

std::size_t parse_rows(const std::string& text) {
  std::size_t rows = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, rows).ptr != end || rows < min_rows || rows > max_rows) {
    throw std::invalid_argument("ROWS must be a number from " + std::to_string(min_rows) + " to " +
                                std::to_string(max_rows));
  }
  return rows;
}

std::string id_of(std::size_t index) { return "ticket-" + std::to_string(index); }

std::vector<VerifyItem> signed_tickets(std::size_t count) {
  const auto key = bls::SecretKey::generate(suite);
  std::vector<VerifyItem> rows(count);
  const auto sign = [&](std::size_t begin, std::size_t end) {
    std::vector<Bytes> messages;
    for (std::size_t i = begin; i < end; ++i) messages.push_back(bytes_of("admit " + id_of(i)));
    const std::vector<Bytes> signatures = key.sign_batch(messages);
    for (std::size_t i = 0; i < messages.size(); ++i) {
      rows[begin + i] = {
          .public_key = key.public_key(), .message = messages[i], .signature = signatures[i]};
    }
  };
  const std::size_t cores = std::max(1U, std::thread::hardware_concurrency());
  std::vector<std::future<void>> shares(cores);
  for (std::size_t i = 0; i < cores; ++i)
    shares[i] = std::async(std::launch::async, sign, count * i / cores, count * (i + 1) / cores);
  for (auto& share : shares) share.get();
  return rows;
}

// A compressed point with a small x, or with the infinity flag.
Bytes point(std::size_t size, std::uint8_t flags, std::uint8_t x) {
  Bytes bytes(size);
  bytes.front() = flags;
  bytes.back() = x;
  return bytes;
}

void spoil_some(std::vector<VerifyItem>& rows) {
  std::size_t index = 0;
  const auto next = [&](const char* how, Reason reason) -> VerifyItem& {
    index += rows.size() / 7;
    std::cerr << "  " << id_of(index) << ": " << how << '\n';
    std::cout << index << ' ' << id_of(index) << ' ' << reason_name(reason) << '\n';
    return rows[index];
  };
  next("message changed after signing", Reason::mismatch).message = bytes_of("admit everyone");
  VerifyItem& forged = next("signed with another key", Reason::mismatch);
  forged.signature = bls::SecretKey::generate(suite).sign(forged.message.value_or(Bytes()));
  next("signature cut short", Reason::signature_length).signature.pop_back();
  // On y² = x³ + 4, x = 1 has no point, and x = 4 has one of the wrong order.
  next("signature off the curve", Reason::signature_not_on_curve).signature = point(48, 0x80, 1);
  next("signature outside the subgroup", Reason::signature_not_in_subgroup).signature =
      point(48, 0x80, 4);
  next("key at infinity", Reason::public_key_infinity).public_key = point(96, 0xc0, 0);
}

void write_csv(const std::string& path, const std::vector<VerifyItem>& rows) {
  std::ofstream file(path);
  file << "id,suite,public_key,message,signature\n";
  for (std::size_t i = 0; i < rows.size(); ++i) {
    file << id_of(i) << ',' << suite_alias(suite) << ',' << to_hex(rows[i].public_key) << ','
         << to_hex(rows[i].message.value_or(Bytes())) << ',' << to_hex(rows[i].signature) << '\n';
  }
  if (!file.flush()) throw std::runtime_error("cannot write " + path);
}

}  // namespace
}  // namespace pairgate::test

int main(int argc, char** argv) try {
  using namespace pairgate::test;
  if (argc < 2 || argc > 3) throw std::invalid_argument("usage: demo_signatures FILE [ROWS]");
  const std::size_t count = argc == 3 ? parse_rows(argv[2]) : default_rows();
  std::cerr << "Signing " << count << " tickets under one new key, then spoiling these:\n";
  auto rows = signed_tickets(count);
  spoil_some(rows);
  write_csv(argv[1], rows);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "demo_signatures: " << error.what() << '\n';
  return 2;
}
