// An input is a list of recipes for items, since no mutation would make a signature.
#include <map>
#include <utility>

#include "arithmetic.hpp"
#include "bls/verifier.hpp"
#include "harness.hpp"
#include "pairgate/bls.hpp"
#include "support/ietf_suites.hpp"

namespace pairgate::fuzz {
namespace {

enum class Change {
  none,
  uncompressed,
  own_tag,
  aggregate,
  proof,
  // The rest make an item invalid. The first two cancel in a sum with no weights.
  plus_member,
  minus_member,
  plus_torsion,  // no pairing shows it
  other_message,
  other_tag,
  infinite_key,
  aggregate_lacking_one,
  cancelling_keys,
  signature_as_proof,
  flipped_signature,
  flipped_key,
  count
};

struct ItemRecipe {
  std::size_t suite;
  std::uint8_t key;
  std::uint8_t message;
  Change change;
  std::size_t bit;

  auto operator<=>(const ItemRecipe&) const = default;
};

template <class G>
Bytes moved(const Bytes& signature, Change change) {
  const auto& group = engines::engine().group<G>();
  const ByteView view = signature;
  const curve::Point<G> point = group.decode_vartime({&view, 1})[0].point;
  if (change == Change::uncompressed) return encoding_of(point, curve::Form::uncompressed);
  const curve::Point<G> stray = stray_point<G>();
  if (change == Change::plus_torsion) return encoding_of(sum_of(point, times_order(stray)));
  const curve::Point<G> member = group.clear_cofactor({&stray, 1})[0];
  return encoding_of(sum_of(point, change == Change::plus_member ? member : -member));
}

void flip_bit(Bytes& bytes, std::size_t bit) {
  bytes[bit / 8 % bytes.size()] ^= static_cast<std::uint8_t>(0x80 >> (bit % 8));
}

VerifyItem item_of(const ItemRecipe& recipe) {
  Suite suite = test::ietf_suites()[recipe.suite];
  if (recipe.change == Change::proof) suite = recipe.suite % 2 == 0 ? Suite::g1_pop : Suite::g2_pop;
  const auto key = bls::SecretKey::derive(suite, Bytes(32, recipe.key));
  const Bytes message(recipe.message, 'm');
  VerifyItem item{std::string(suite_alias(suite)), key.public_key(), message, key.sign(message)};
  switch (const Change change = recipe.change) {
    case Change::uncompressed:
    case Change::plus_member:
    case Change::minus_member:
    case Change::plus_torsion:
      item.signature = item.signature.size() == 48 ? moved<bls12_381::G1>(item.signature, change)
                                                   : moved<bls12_381::G2>(item.signature, change);
      break;
    case Change::own_tag:
      item.signature = key.sign(message, "tag");
      [[fallthrough]];
    case Change::other_tag:
      item.dst = "tag";
      break;
    case Change::aggregate:
    case Change::aggregate_lacking_one: {
      const auto second = bls::SecretKey::derive(suite, Bytes(33, recipe.key));
      const Bytes other{'o'};
      item.public_keys = {std::exchange(item.public_key, {}), second.public_key()};
      item.messages = {message, other};
      item.message.reset();
      if (change == Change::aggregate)
        item.signature = bls::aggregate(suite, std::array{item.signature, second.sign(other)});
      break;
    }
    case Change::proof:
    case Change::signature_as_proof:
      return {
          .suite = item.suite,
          .public_key = key.public_key(),
          .proof = change == Change::proof ? key.prove_possession() : key.sign(key.public_key())};
    case Change::cancelling_keys: {
      Bytes negated = item.public_key;
      flip_bit(negated, 2);
      return {.suite = item.suite,
              .signature = joined({0xc0}, Bytes(item.signature.size() - 1)),
              .public_keys = {item.public_key, negated},
              .messages = {message, message}};
    }
    case Change::other_message:
      item.message = Bytes(recipe.message + 1, 'm');
      break;
    case Change::infinite_key:
      item.public_key = joined({0xc0}, Bytes(item.public_key.size() - 1));
      item.signature = joined({0xc0}, Bytes(item.signature.size() - 1));
      break;
    case Change::flipped_signature:
      flip_bit(item.signature, recipe.bit);
      break;
    case Change::flipped_key:
      flip_bit(item.public_key, recipe.bit);
      break;
    default:
      break;
  }
  return item;
}

struct Judged {
  VerifyItem item;
  Verdict verdict;
};

// There are few enough recipes to remember them all.
const Judged& judged_alone(const ItemRecipe& recipe) {
  static std::map<ItemRecipe, Judged> known;
  if (const auto found = known.find(recipe); found != known.end()) return found->second;
  const VerifyItem item = item_of(recipe);
  const Verdict verdict = bls::verify(item);
  require(verdict.valid == (recipe.change < Change::plus_member), "only honest items are valid");
  for (const bls12_381::Engine* engine : real_engines()) {
    require(bls::EngineVerifier(*engine).verify({&item, 1})[0] == verdict,
            "every kernel gives a lone item the same verdict");
  }
  return known[recipe] = {item, verdict};
}

// Three bytes a recipe: which signature, what is done to it, and how many copies or which bit.
bool check_batch(ByteView input) {
  // Enough for the subgroup check of many signatures at once.
  constexpr std::size_t most_items = 210;
  std::vector<VerifyItem> items;
  std::vector<Verdict> expected;
  for (int recipes = 0; recipes < 24 && !input.empty(); ++recipes) {
    const auto which = static_cast<std::uint8_t>(take_number(input));
    const auto change = static_cast<Change>(take_number(input) % static_cast<int>(Change::count));
    const std::size_t number = take_number(input);
    const bool flips = change >= Change::flipped_signature;
    const ItemRecipe recipe{
        (which & 7U) % test::ietf_suites().size(), static_cast<std::uint8_t>(which >> 3 & 3),
        static_cast<std::uint8_t>(which >> 5 & 3), change, flips ? number % 16 : 0};
    const Judged& judged = judged_alone(recipe);
    const bool is_cheap = change <= Change::own_tag && number == 255;
    const std::size_t copies = std::min(is_cheap ? 200 : 1 + number % 2, most_items - items.size());
    items.insert(items.end(), copies, judged.item);
    expected.insert(expected.end(), copies, judged.verdict);
  }
  for (const bls12_381::Engine* engine : real_engines()) {
    require(bls::EngineVerifier(*engine).verify(items) == expected,
            "on every kernel, a batch gives each item its lone verdict");
  }
  static const bls::Verifier with_cached_keys;
  require(with_cached_keys.verify_batch(items) == expected, "cached keys change no verdict");
  return !items.empty();
}

}  // namespace

Target verdicts() {
  std::vector<Bytes> seeds;
  for (std::uint8_t change = 0; change < static_cast<std::uint8_t>(Change::count); ++change) {
    const auto suite = static_cast<std::uint8_t>(change % test::ietf_suites().size());
    seeds.push_back({suite, 0, 0, suite, change, 1});
  }
  constexpr auto plus = static_cast<std::uint8_t>(Change::plus_member);
  constexpr auto minus = static_cast<std::uint8_t>(Change::minus_member);
  seeds.push_back({0, plus, 0, 0, minus, 0});
  seeds.push_back({0, 0, 255, 0, static_cast<std::uint8_t>(Change::plus_torsion), 0});
  return {{"batch", check_batch, seeds}};
}

}  // namespace pairgate::fuzz
