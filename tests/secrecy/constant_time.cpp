// constant_time KERNEL [--planted]: does each thing that is done with a secret, under Valgrind's
// Memcheck. The secrets are marked undefined, so a branch or an address that depends on one is an
// error. The core's objects are the ones that ship, but for the two functions defined here.
#include <valgrind/memcheck.h>

#include <functional>
#include <iostream>

#include "blind/blind.hpp"
#include "core/support/engines.hpp"
#include "ibe/boneh_franklin.hpp"
#include "kernels/reveal.hpp"
#include "pairgate/bls.hpp"
#include "schemes/engines/packs.hpp"
#include "schemes/secret_multiple.hpp"
#include "schemes/sides.hpp"
#include "schemes/signing.hpp"

namespace {

const pairgate::schemes::Engine* selected = nullptr;
std::size_t engine_uses = 0;

}  // namespace

// Valgrind hides ADX from CPUID, so the usual choice would always be the portable kernel.
const pairgate::schemes::Engine& pairgate::schemes::engine() {
  ++engine_uses;
  return *selected;
}

pairgate::kernels::Word pairgate::kernels::revealed(Word word) {
  VALGRIND_MAKE_MEM_DEFINED(&word, sizeof word);
  return word;
}

namespace pairgate::test {
namespace {

// Enough for multiplications to go to the lanes.
constexpr std::size_t batch = schemes::longest_tail + 1;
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
    require_same(published(schemes::sign(suite, hidden_secret(key), {}, bodies, ""))[0], expected);
  }
  require_same(published(bls::SecretKey::derive(suite, hidden(material)).public_key()),
               key.public_key());
}

void blind_sign_and_unblind() {
  const auto key = bls::SecretKey::derive(Suite::g1_basic, material);
  const blind::Scheme& scheme = blind::bls_scheme();
  const blind::PublicKey public_key{.verifying = key.public_key(),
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

  // In wrap(), σ would mark the result even if the power lost its exponent's mark.
  const schemes::Pair pair{schemes::Sides<schemes::G2>::generator(),
                           schemes::Sides<schemes::G1>::generator()};
  const auto base = schemes::engine().pairing.products({&pair, 1}, std::array<std::size_t, 1>{1});
  schemes::Scalar exponent;
  schemes::read_secret(exponent, hidden(material));
  Bytes power(12 * curve::Encoding<schemes::G1>::element_size);
  curve::write_element(power, schemes::engine().pairing.power(base, {&exponent, 1})[0].value);
  published(power);
}

// Signs by the core's own variable-time multiplication.
void planted_leak() {
  schemes::Scalar scalar;
  schemes::read_secret(scalar, hidden(material));
  const auto point = curve::Point<schemes::G1>::from(schemes::G1::generator());
  schemes::engine().g1.msm_vartime({&point, 1}, {&scalar, 1});
}

const schemes::Engine& engine_named(const std::string& name) {
  std::vector all{&schemes::portable_engine(), &plain_lanes_engine(), &plain_residues_engine()};
#ifdef PAIRGATE_X86_64
  all.push_back(&schemes::adx_engine());
#endif
  for (const schemes::Engine* engine : all) {
    if (engine->kernel == name) return *engine;
  }
  throw std::invalid_argument("no kernel is named " + name);
}

// Returns whether it was silent.
bool check(const std::string& kernel, const char* work, const std::function<void()>& action) {
  const auto before = VALGRIND_COUNT_ERRORS;
  engine_uses = 0;
  action();
  if (engine_uses == 0 || kernel_name() != kernel) throw std::runtime_error("another kernel ran");
  const bool is_silent = VALGRIND_COUNT_ERRORS == before;
  std::cout << kernel << ", " << work << (is_silent ? ": constant time\n" : ": LEAKS\n");
  return is_silent;
}

bool check_all(const std::string& kernel) {
  const std::array results{
      check(kernel, "signing and extraction in G1", [] { sign_and_extract(Suite::g1_basic); }),
      check(kernel, "signing and extraction in G2", [] { sign_and_extract(Suite::g2_basic); }),
      check(kernel, "blinding, blind signing, unblinding", blind_sign_and_unblind),
      check(kernel, "IBE with identities in G1", [] { encrypt_and_decrypt(Suite::g1_basic); }),
      check(kernel, "IBE with identities in G2", [] { encrypt_and_decrypt(Suite::g2_basic); })};
  return std::all_of(results.begin(), results.end(), std::identity());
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
  selected = &engine_named(words[0]);
  const bool is_silent =
      is_planted ? check(words[0], "a planted leak", planted_leak) : check_all(words[0]);
  return is_silent ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "constant_time: " << error.what() << '\n';
  return 2;
}
