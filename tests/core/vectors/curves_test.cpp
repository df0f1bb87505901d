// The published cases of the BN curves, and of the EVM.
#include "core/support/curves.hpp"
#include "core/vectors/reading.hpp"
#include "pairgate/group.hpp"
#include "support/catch.hpp"

namespace pairgate::test {
namespace {

using curve::Form;
using engines::AnyCurve;
using engines::AnyPoints;

// One number, or a list with the lowest coefficient first.
Bytes highest_first(const Json& value) {
  std::string digits;
  for (const Json& number : value) digits.insert(0, number.get<std::string>());
  return from_hex(digits);
}

Bytes encoding_at(const Json& point) {
  return from_hex(to_hex(highest_first(point["x"])) + to_hex(highest_first(point["y"])));
}

template <class Point>
void check_point(const AnyPoints<Point>& group, const Point& point, const Json& expected) {
  CHECK(to_hex(group.encoding(point, Form::uncompressed)) == to_hex(encoding_at(expected)));
}

template <class Point>
void check_hashing(const AnyPoints<Point>& group, const Json& vector, hash::Function function) {
  CAPTURE(vector["id"]);
  if (vector.contains("u") && vector["u"].size() == 1) {
    const Bytes u = highest_first(vector["u"][0]);
    check_point(group, group.map_vartime(std::array<ByteView, 1>{u})[0].value, vector["P"]);
    return;
  }
  const std::string tag = vector["dst"];
  const Bytes body = bytes_at(vector["msg"]);
  for (const Point& point : group.hash(std::vector(3, hash::Message{tag, {}, body, function})))
    check_point(group, point, vector["P"]);
}

group::Operation evm_operation(const std::string& name) {
  static const std::map<std::string, std::string> others{
      {"add", "g1_add"},    {"mul", "g1_msm"},          {"g1_mul", "g1_msm"},
      {"g2_mul", "g2_msm"}, {"map_fp_to_g1", "map_g1"}, {"map_fp2_to_g2", "map_g2"}};
  return group::parse_operation(others.contains(name) ? others.at(name) : name);
}

group::Fault evm_fault(const std::string& error) {
  if (error.ends_with("length")) return group::Fault::length;
  if (error.ends_with("subgroup")) return group::Fault::not_in_subgroup;
  return error.ends_with("curve") ? group::Fault::not_on_curve : group::Fault::encoding;
}

}  // namespace

TEST_CASE("multiples on both BN254 curves are the published ones") {
  const auto [name, file] = GENERATE(std::pair("alt-bn128", "alt_bn128_scalar_mul.jsonl"),
                                     std::pair("bn254-nogami", "bn254_nogami_scalar_mul.jsonl"));
  for (const Json& vector : vector_cases(file)) {
    for (const AnyCurve* curve : curve_named(name)) {
      CAPTURE(name, vector["id"], curve->gt.kernel());
      in_g1_or_g2(*curve, vector["group"] == "G1", [&](const auto& group) {
        const auto base = point_of(group, encoding_at(vector["P"]));
        check_point(group, group.times(base, curve->scalars.reduce(bytes_at(vector["scalar"]))),
                    vector["Q"]);
      });
    }
  }
}

TEST_CASE("pairings on both BN254 curves are mcl's") {
  const auto [name, key] =
      GENERATE(std::pair("alt-bn128", "alt_bn128"), std::pair("bn254-nogami", "BN254-Nogami"));
  for (const Json& file : vector_cases("pairing_values.json")) {
    for (const AnyCurve* curve : curve_named(name)) {
      const engines::GtElement value =
          curve->pair(point_of(curve->g1, encoding_at(file[key]["P"])),
                      point_of(curve->g2, encoding_at(file[key]["Q"])));
      CHECK(curve->gt.encoding(value) == highest_first(file[key]["e_fast"]));
    }
  }
}

TEST_CASE("hashing to alt-bn128 gives gnark-crypto's points, and with Keccak drand's") {
  for (const AnyCurve* curve : curve_named("alt-bn128")) {
    CAPTURE(curve->gt.kernel());
    for (const Json& vector : vector_cases("h2c_bn254_sha256.jsonl")) {
      const bool in_g1 = vector["suite"].get<std::string>().starts_with("BN254G1");
      in_g1_or_g2(*curve, in_g1,
                  [&](const auto& group) { check_hashing(group, vector, hash::Function::sha256); });
    }
    for (const Json& vector : vector_cases("h2c_bn254_keccak.jsonl")) {
      if (vector.contains("P")) check_hashing(curve->g1, vector, hash::Function::keccak256);
    }
  }
}

TEST_CASE("expansion with Keccak-256 gives drand's bytes, and its field elements") {
  const mpz_class p("30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd47", 16);
  for (const Json& vector : vector_cases("h2c_bn254_keccak.jsonl")) {
    if (vector.contains("P")) continue;
    CAPTURE(vector["id"]);
    const std::string tag = vector["dst"];
    Bytes out(96);
    hash::Expander().expand({tag, {}, bytes_at(vector["msg"]), hash::Function::keccak256}, out);
    if (vector.contains("out")) CHECK(out == bytes_at(vector["out"]));
    for (std::size_t i = 0; i < 2 && vector.contains("u"); ++i)
      CHECK(number_of(ByteView(out).subspan(48 * i, 48)) % p ==
            number_of(bytes_at(vector["u"][i])));
  }
}

TEST_CASE("the EVM's cases have their published results, alone and together") {
  const auto [name, file] =
      GENERATE(std::pair("alt-bn128", "eip196_197.jsonl"), std::pair("bls12-381", "eip2537.jsonl"));
  std::vector<group::Task> tasks;
  std::vector<group::Result> results;
  for (const Json& vector : vector_cases(file)) {
    CAPTURE(vector["id"]);
    tasks.push_back(
        {name, evm_operation(vector["op"]), bytes_at(vector["input"]), group::Encoding::evm});
    results.push_back(group::compute({&tasks.back(), 1})[0]);
    CAPTURE(results.back().detail);
    CHECK(results.back().fault ==
          (vector["valid"] ? group::Fault::none : evm_fault(vector["error"])));
    CHECK(to_hex(results.back().output) == vector.value("output", ""));
  }
  CHECK(group::compute(tasks) == results);
}

}  // namespace pairgate::test
