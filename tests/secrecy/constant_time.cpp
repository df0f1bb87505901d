// constant_time KERNEL [--planted]: does each thing that is done with a secret, under Valgrind's
// Memcheck. The secrets are marked undefined, so a branch or an address that depends on one is an
// error. The core's objects are the ones that ship, but for the two functions defined here.
#include <valgrind/memcheck.h>

#include <functional>
#include <iostream>

#include "blind/blind.hpp"
#include "bls/signing.hpp"
#include "core/support/curves.hpp"
#include "core/support/engines.hpp"
#include "engines/packs.hpp"
#include "engines/served.hpp"
#include "ibe/boneh_franklin.hpp"
#include "kernels/reveal.hpp"
#include "pairgate/bls.hpp"

namespace {

std::string_view selected;

}  // namespace

// Valgrind hides ADX from CPUID, so the usual choice would always be the portable kernel.
template <class Params>
const pairgate::engines::EngineOn<Params>& pairgate::engines::engine() {
  std::vector all{&portable_engine<Params>(), &test::plain_lanes_engine<Params>(),
                  &test::plain_residues_engine<Params>()};
#ifdef PAIRGATE_X86_64
  all.push_back(&adx_engine<Params>());
#endif
  for (const EngineOn<Params>* each : all) {
    if (each->kernel == selected) return *each;
  }
  throw std::invalid_argument("no kernel is named " + std::string(selected));
}

#define PAIRGATE_INSTANTIATE(Params) \
  template const pairgate::engines::EngineOn<Params>& pairgate::engines::engine();
PAIRGATE_FOR_SERVED_CURVES(PAIRGATE_INSTANTIATE)

pairgate::kernels::Word pairgate::kernels::revealed(Word word) {
  VALGRIND_MAKE_MEM_DEFINED(&word, sizeof word);
  return word;
}

namespace pairgate::test {
namespace {

// Enough for multiplications to go to the lanes.
constexpr std::size_t batch = engines::longest_tail + 1;
constexpr std::array<std::uint8_t, 32> material{1, 2, 3};

template <class Buffer>
Buffer hidden(Buffer bytes) {
  VALGRIND_MAKE_MEM_UNDEFINED(bytes.data(), bytes.size());
  return bytes;
}

Bytes hidden_secret(const bls::SecretKey& key) {
  return hidden(Bytes(key.bytes().begin(), key.bytes().end()));
}

// Its first two bits, which say "compressed" and "not infinity", are the same in every key.
Bytes hidden_point(const Bytes& encoding) {
  Bytes out = hidden(encoding);
  out[0] = (out[0] & 0x3f) | 0x80;
  return out;
}

// If a result is not marked, Memcheck has lost track of the secret, and its silence means nothing.
Bytes published(ByteView result) {
  Bytes marks(result.size());
  if (VALGRIND_GET_VBITS(result.data(), marks.data(), result.size()) != 1)
    throw std::runtime_error("this must run under Valgrind's Memcheck");
  if (std::count(marks.begin(), marks.end(), 0) > 0)
    throw std::runtime_error("a byte of a result does not depend on its secret");
  Bytes copy(result.begin(), result.end());
  VALGRIND_MAKE_MEM_DEFINED(copy.data(), copy.size());
  return copy;
}

std::vector<Bytes> published(std::vector<Bytes> results) {
  for (Bytes& result : results) result = published(result);
  return results;
}

void require_same(ByteView result, ByteView expected) {
  if (!std::equal(result.begin(), result.end(), expected.begin(), expected.end()))
    throw std::runtime_error("a result is wrong");
}

// An identity's key is the master key's signature on it.
void sign_and_extract(Suite suite) {
  const auto key = bls::SecretKey::derive(suite, material);
  const Bytes expected = key.sign(material);
  for (const std::size_t count : {std::size_t{1}, batch}) {
    const std::vector<ByteView> bodies(count, material);
    require_same(published(bls::sign(suite, hidden_secret(key), {}, bodies, ""))[0], expected);
  }
  require_same(published(bls::SecretKey::derive(suite, hidden(material)).public_key()),
               key.public_key());
}

// A Waters key is hundreds of multiplications, so it is left out.
void sign_in_tuples(Suite suite) {
  const std::size_t size = suites::suite_info(suite).curve().scalars.size();
  const Bytes secret(size, 1);
  const std::vector<ByteView> bodies{material};
  require_same(published(bls::sign(suite, hidden(secret), {}, bodies, ""))[0],
               bls::sign(suite, secret, {}, bodies, "")[0]);
}

void exponentiate(const engines::AnyCurve& curve) {
  const engines::Scalar scalar = curve.scalars.reduce(hidden(Bytes(curve.scalars.size(), 0x35)));
  const engines::G1Point p = curve.g1.times(curve.g1.generator(), scalar);
  const engines::G2Point q = curve.g2.times(curve.g2.generator(), curve.scalars.invert(scalar));
  published(curve.g1.encoding(p));
  published(curve.g2.encoding(q));
  published(curve.gt.encoding(curve.gt.times(curve.pair(p, q), scalar)));
  published(curve.gt.encoding(curve.gt.times(curve.gt.generator(), scalar)));
}

// Enough pairs for the affine loop, on a kernel without lanes.
void pair_many(Suite suite) {
  const engines::AnyCurve& curve = suites::suite_info(suite).curve();
  const std::array scalar{curve.scalars.reduce(hidden(Bytes(curve.scalars.size(), 0x35)))};
  constexpr std::size_t count = 14;
  const engines::Pairings pairings{std::vector(count, curve.g1.multiples(scalar)[0]),
                                   std::vector(count, curve.g2.multiples(scalar)[0]),
                                   {count}};
  published(curve.gt.encoding(curve.products(pairings)[0]));
}

void blind_sign_and_unblind(Suite suite) {
  const auto key = bls::SecretKey::derive(suite, material);
  const blind::Scheme& scheme = blind::bls_scheme(suite);
  const blind::PublicKey public_key{.suite = suite,
                                    .verifying = key.public_key(),
                                    .unblinding = scheme.unblinding_key(key.bytes())};
  const blind::Drafts drafts(batch, {hidden(material), hidden(material)});
  const std::vector<Bytes> blinded = published(scheme.blind(public_key, drafts));
  const std::vector<Bytes> replies =
      published(scheme.sign(hidden_secret(key), std::vector<ByteView>(batch, blinded[0])));
  const auto tokens = scheme.unblind(public_key, drafts, std::vector<ByteView>(batch, replies[0]));
  require_same(published(tokens)[0], key.sign(material));
}

void encrypt_and_decrypt(Suite suite) {
  const auto master = bls::SecretKey::derive(suite, material);
  const ibe::Target target{suite, "", master.public_key(), material};
  const Bytes wrapped = published(ibe::wrap(target, hidden(material), hidden(material)));
  const Bytes key = hidden_point(master.sign(material));
  if (!ibe::is_key_of(target, key)) throw std::runtime_error("an identity's key was refused");
  const auto opened = ibe::unwrap(suite, key, wrapped, material.size());
  if (!opened) throw std::runtime_error("a ciphertext did not open");
  require_same(published(*opened), material);
}

// Signs by the core's own variable-time multiplication.
void planted_leak() {
  const engines::AnyCurve& curve = engines::any_curve(engines::Served::bls12_381);
  curve.g1.msm_vartime(std::array{curve.g1.generator()},
                       std::array{bls::read_secret(curve, hidden(material))});
}

// Returns whether it was silent.
bool check(const std::string& kernel, const std::string& work,
           const std::function<void()>& action) {
  const auto before = VALGRIND_COUNT_ERRORS;
  action();
  if (kernel_name() != kernel) throw std::runtime_error("another kernel ran");
  const bool is_silent = VALGRIND_COUNT_ERRORS == before;
  std::cout << kernel << ", " << work << (is_silent ? ": constant time\n" : ": LEAKS\n");
  return is_silent;
}

bool check_all(const std::string& kernel) {
  using enum Suite;
  bool is_silent = true;
  const auto in = [&](std::initializer_list<Suite> suites, const char* work,
                      void (*action)(Suite)) {
    for (const Suite suite : suites) {
      // Its prime is too long for residues.
      if (kernel == "plain residues" && suite_curve(suite) == "bls24-509") continue;
      if (suites::suite_info(suite).curve().gt.kernel() != kernel)
        throw std::runtime_error("another kernel ran");
      is_silent &=
          check(kernel, work + (" in " + std::string(suite_alias(suite))), [&] { action(suite); });
    }
  };
  in({g1_basic, g2_basic, alt_bn128_g1_basic, bls24_509_g1_basic}, "signing and extraction",
     sign_and_extract);
  in({g1_basic, alt_bn128_g1_basic}, "blinding, blind signing, unblinding", blind_sign_and_unblind);
  in({g1_basic, g2_basic}, "IBE", encrypt_and_decrypt);
  in({bb, waters1, waters2, scott}, "signing", sign_in_tuples);
  // In wrap(), σ would mark the result even if the power lost its exponent's mark.
  in({g1_basic, alt_bn128_g1_basic, bls24_509_g1_basic}, "powers and a pairing",
     [](Suite suite) { exponentiate(suites::suite_info(suite).curve()); });
  if (!kernel.starts_with("plain")) in({g1_basic, alt_bn128_g1_basic}, "a long product", pair_many);
  if (kernel != "portable") return is_silent;
  for (const Kernels& each : std::span(all_curves()).subspan(engines::served_curves.size())) {
    is_silent &= check(kernel, "powers and a pairing on " + std::string(each[0]->name),
                       [&] { exponentiate(*each[0]); });
  }
  return is_silent;
}

}  // namespace
}  // namespace pairgate::test

// The status is 1 for a leak, and 2 if the check could not be made.
int main(int argc, char** argv) try {
  using namespace pairgate::test;
  const std::vector<std::string> words(argv + 1, argv + argc);
  const bool is_planted = words.size() == 2 && words[1] == "--planted";
  if (words.size() != 1 && !is_planted)
    throw std::invalid_argument("usage: constant_time KERNEL [--planted]");
  selected = words[0];
  const bool is_silent =
      is_planted ? check(words[0], "a planted leak", planted_leak) : check_all(words[0]);
  return is_silent ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "constant_time: " << error.what() << '\n';
  return 2;
}
