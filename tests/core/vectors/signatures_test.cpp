#include "bls/verifier.hpp"
#include "core/support/engines.hpp"
#include "core/vectors/reading.hpp"
#include "pairgate/bls.hpp"
#include "support/catch.hpp"

namespace pairgate::test {
namespace {

Suite suite_of(const Json& vector) {
  const std::optional<Suite> suite = parse_suite(vector["dst"].get<std::string>());
  if (!suite) throw std::invalid_argument("the vector names no suite");
  return *suite;
}

Bytes copy_of(ByteView view) { return {view.begin(), view.end()}; }

struct Expected {
  std::vector<VerifyItem> items;
  std::vector<bool> valid;

  void add(VerifyItem item, bool is_valid) {
    items.push_back(std::move(item));
    valid.push_back(is_valid);
  }

  // One by one, and as a batch on every kernel.
  void check() const {
    std::vector<Verdict> verdicts;
    for (std::size_t i = 0; i < items.size(); ++i) {
      verdicts.push_back(bls::verify(items[i]));
      CAPTURE(i, verdicts[i].detail);
      CHECK(verdicts[i].valid == valid[i]);
    }
    for (const bls12_381::Engine* engine : all_engines()) {
      CAPTURE(engine->kernel);
      CHECK(bls::EngineVerifier(*engine).verify(items) == verdicts);
    }
  }
};

bls::SecretKey key_of_draft_02(Suite suite, const Json& vector) {
  return bls::SecretKey::derive_with_salt(suite, bytes_at(vector["ikm"]),
                                          bytes_of("BLS-SIG-KEYGEN-SALT-"));
}

void check_signing(const Json& vector, const bls::SecretKey& key, Expected& expected) {
  CAPTURE(vector["id"]);
  CHECK(to_hex(key.bytes()) == vector["sk"].get<std::string>());
  CHECK(to_hex(key.public_key()) == vector["pk"].get<std::string>());
  CHECK(to_hex(key.sign(bytes_at(vector["msg"]))) == vector["sig"].get<std::string>());
  expected.add({vector["dst"], key.public_key(), bytes_at(vector["msg"]), bytes_at(vector["sig"])},
               true);
}

template <class G>
bool decodes(const Bytes& bytes) {
  const ByteView view = bytes;
  return engines::engine().group<G>().decode_vartime({&view, 1})[0].fault ==
         curve::PointFault::none;
}

void check_ethereum_result(const Json& vector) {
  const std::string op = vector["op"];
  const auto result = [&] {
    if (op == "aggregate") return bls::aggregate(Suite::g2_pop, list_at(vector["signatures"]));
    return bls::SecretKey::from_bytes(Suite::g2_pop, bytes_at(vector["privkey"]))
        .sign(bytes_at(vector["message"]));
  };
  if (vector["valid"]) {
    CHECK(to_hex(result()) == vector["output"].get<std::string>());
  } else {
    CHECK_THROWS_AS(result(), std::invalid_argument);
  }
}

VerifyItem ethereum_item(const Json& vector) {
  VerifyItem item{.suite = "g2-pop", .signature = bytes_at(vector["signature"])};
  if (vector.contains("pubkey")) item.public_key = bytes_at(vector["pubkey"]);
  if (vector.contains("pubkeys")) item.public_keys = list_at(vector["pubkeys"]);
  if (vector.contains("message")) item.message = bytes_at(vector["message"]);
  if (vector.contains("messages")) item.messages = list_at(vector["messages"]);
  return item;
}

bool ethereum_batch_is_valid(const Json& vector) {
  std::vector<VerifyItem> items;
  items.reserve(vector["pubkeys"].size());
  for (std::size_t i = 0; i < vector["pubkeys"].size(); ++i) {
    items.push_back({"g2-pop", bytes_at(vector["pubkeys"][i]), bytes_at(vector["messages"][i]),
                     bytes_at(vector["signatures"][i])});
  }
  const auto verdicts = bls::Verifier().verify_batch(items);
  return std::all_of(verdicts.begin(), verdicts.end(), [](const Verdict& v) { return v.valid; });
}

}  // namespace

TEST_CASE("keys and signatures in all six suites are the published ones") {
  Expected expected;
  for (const Json& vector : vector_cases("bls_schemes.jsonl")) {
    check_signing(vector, key_of_draft_02(suite_of(vector), vector), expected);
  }
  for (const Json& vector : vector_cases("bls_basic_lengths.jsonl")) {
    check_signing(vector, bls::SecretKey::from_bytes(suite_of(vector), bytes_at(vector["sk"])),
                  expected);
  }
  expected.check();
}

TEST_CASE("key generation gives EIP-2333's master keys") {
  for (const Json& vector : vector_cases("eip2333.jsonl")) {
    const auto key = bls::SecretKey::derive(Suite::g2_pop, bytes_at(vector["seed"]));
    CHECK(copy_of(key.bytes()) == bytes_at(vector["master_sk"]));
  }
}

TEST_CASE("proofs of possession are the published ones") {
  for (const Json& vector : vector_cases("bls_pop_proofs.jsonl")) {
    const Suite suite = vector["sig_group"] == "G1" ? Suite::g1_pop : Suite::g2_pop;
    CHECK(to_hex(key_of_draft_02(suite, vector).prove_possession()) ==
          vector["proof"].get<std::string>());
    CHECK(bls::verify_possession(suite, bytes_at(vector["pk"]), bytes_at(vector["proof"])).valid);
  }
}

TEST_CASE("published signatures under a caller's own tag verify") {
  Expected expected;
  for (const Json& vector : vector_cases("bls_custom_dst.jsonl")) {
    VerifyItem item{"g1-basic", bytes_at(vector["pk"]), bytes_at(vector["msg"]),
                    bytes_at(vector["sig"]), vector["dst"]};
    if (vector["curve"] == "alt_bn128") item.suite = "alt-bn128-keccak";
    expected.add(item, true);
    item.dst += "x";
    expected.add(item, false);
  }
  CHECK((vectors_were_skipped() || !expected.items.empty()));
  expected.check();
}

TEST_CASE("Ethereum's cases have their published results") {
  Expected expected;
  for (const Json& vector : vector_cases("eth_bls.jsonl")) {
    CAPTURE(vector["id"]);
    const std::string op = vector["op"];
    if (op == "sign" || op == "aggregate") {
      check_ethereum_result(vector);
    } else if (op == "deserialization_G1") {
      CHECK(decodes<bls12_381::G1>(bytes_at(vector["pubkey"])) == vector["valid"]);
    } else if (op == "deserialization_G2") {
      CHECK(decodes<bls12_381::G2>(bytes_at(vector["signature"])) == vector["valid"]);
    } else if (op == "batch_verify") {
      CHECK(ethereum_batch_is_valid(vector) == vector["valid"]);
    } else {
      expected.add(ethereum_item(vector), vector["valid"]);
    }
  }
  expected.check();
}

TEST_CASE("drand's beacons have their published verdicts") {
  Expected expected;
  for (const Json& vector : vector_cases("drand_beacons.jsonl")) {
    const std::string scheme = vector["scheme"];
    const bool is_evm = scheme == "bls-bn254-unchained-on-g1";
    const auto hasher =
        hash::Hasher::of(is_evm ? hash::Function::keccak256 : hash::Function::sha256);
    hash::Hasher& sha = *hasher;
    if (scheme == "pedersen-bls-chained") sha.add(bytes_at(vector["previous_signature"]));
    std::array<std::uint8_t, 8> round{};
    kernels::to_big_endian(round, kernels::Limbs<1>{vector["round"].get<std::uint64_t>()});
    VerifyItem item{
        scheme.starts_with("pedersen") ? "g2-basic" : "g1-basic", bytes_at(vector["public_key"]),
        copy_of(ByteView(sha.add(round).finish()).first(32)), bytes_at(vector["signature"])};
    if (is_evm) item.suite = "alt-bn128-keccak";
    // This scheme hashes to G1 under G2's tag.
    if (scheme == "bls-unchained-on-g1") item.dst = suite_id(Suite::g2_basic);
    expected.add(item, vector["valid"]);
  }
  expected.check();
}

}  // namespace pairgate::test
