// group::compute, against the handles of pairgate/curve.hpp.
#include "pairgate/group.hpp"

#include "pairgate/curve.hpp"
#include "support/catch.hpp"
#include "support/hex.hpp"
#include "support/seeded.hpp"

namespace pairgate::test {
namespace {

using group::Curve;
using group::Element;
using group::Encoding;
using group::Fault;
using group::Operation;
using group::Task;
using enum group::Group;

Bytes joined(std::initializer_list<Bytes> parts) {
  Bytes out;
  for (const Bytes& part : parts) out.insert(out.end(), part.begin(), part.end());
  return out;
}

group::Result result_of(const Task& task) { return group::compute({&task, 1})[0]; }

std::string each_curve_name() { return GENERATE("bls12-381", "alt-bn128", "bls24-509"); }

}  // namespace

TEST_CASE("each operation gives what the handles give, in a mixed batch") {
  const std::string name = each_curve_name();
  const Curve curve = Curve::named(name);
  const auto a = curve.random_scalar();
  std::vector<Task> tasks;
  std::vector<Bytes> expected;
  const auto expect = [&](Operation operation, Bytes input, Bytes output, const char* dst = "") {
    tasks.push_back({name, operation, std::move(input), Encoding::standard, dst});
    expected.push_back(std::move(output));
  };
  for (const auto which : {g1, g2}) {
    const auto in_group = [&](Operation in_g1) {
      return static_cast<Operation>(static_cast<int>(in_g1) + (which == g2 ? 1 : 0));
    };
    const Element p = curve.hash(which, bytes_of("m"), "tag");
    const Element none = curve.identity(which);
    expect(in_group(Operation::hash_g1), bytes_of("m"), p.encode(), "tag");
    expect(in_group(Operation::validate_g1), p.encode(false), p.encode());
    expect(in_group(Operation::g1_add), joined({p.encode(), p.encode(false)}), (p + p).encode());
    expect(in_group(Operation::g1_add), joined({p.encode(false), (-p).encode()}), none.encode());
    expect(in_group(Operation::g1_add), joined({none.encode(false), none.encode()}), none.encode());
    const Bytes term = joined({p.encode(), a.encode()});
    Bytes terms = joined({p.encode(), curve.order()});
    for (std::uint64_t count = 1; count <= 33; ++count) {
      terms = joined({terms, term});
      if (count % 16 == 1)
        expect(in_group(Operation::g1_msm), terms, (p * (a * curve.scalar(count))).encode());
    }
  }
  const Element p = curve.generator(g1);
  const Element q = curve.generator(g2);
  const Bytes pair = joined({(p * a).encode(), q.encode()});
  expect(Operation::pairing, pair, (curve.generator(gt) * a).encode());
  expect(Operation::pairing_check, pair, {0});
  expect(Operation::pairing_check, joined({pair, (-p).encode(false), (q * a).encode(false)}), {1});
  tasks.insert(tasks.begin() + 3, {name, Operation::g1_add, Bytes(7)});
  expected.insert(expected.begin() + 3, Bytes());

  const std::vector<group::Result> results = group::compute(tasks);
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    CAPTURE(name, i, results[i].detail);
    CHECK(results[i].output == expected[i]);
    CHECK((results[i].fault == Fault::none) == !expected[i].empty());
  }
}

TEST_CASE("what comes out in the EVM's encoding goes in again") {
  const std::string name = each_curve_name();
  const auto output = [&](Operation operation, const Bytes& input, const char* dst = "") {
    const group::Result result = result_of({name, operation, input, Encoding::evm, dst});
    CAPTURE(name, result.detail);
    REQUIRE(result.fault == Fault::none);
    return result.output;
  };
  const Bytes p = output(Operation::hash_g1, {}, "tag");
  const Bytes q = output(Operation::hash_g2, {}, "tag");
  Bytes two(name == "bls24-509" ? 64 : 32);
  two.back() = 2;
  const Bytes double_q = output(Operation::g2_add, joined({q, q}));
  CHECK(output(Operation::g2_msm, joined({q, two})) == double_q);
  CHECK(output(Operation::validate_g2, Bytes(q.size())) == Bytes(q.size()));
  CHECK(output(Operation::pairing, joined({p, double_q})) ==
        output(Operation::pairing, joined({output(Operation::g1_msm, joined({p, two})), q})));
  CHECK(output(Operation::validate_g1, output(Operation::map_g1, Bytes(p.size() / 2))).size() ==
        p.size());
}

TEST_CASE("a malformed task has a fault that names the cause") {
  const auto fault = [](const Task& task) {
    return std::string(group::fault_name(result_of(task).fault));
  };
  const Bytes p = Curve::named("bls12-381").generator(g1).encode();
  CHECK(fault({"bn638", Operation::g1_add, p}) == "unknown_curve");
  // NOLINTBEGIN(clang-analyzer-optin.core.EnumCastOutOfRange): as from a later release
  CHECK(fault({"bls12-381", static_cast<Operation>(99), p}) == "unknown_operation");
  CHECK(fault({"bls12-381", Operation::validate_g1, p, static_cast<Encoding>(9)}) ==
        "unknown_operation");
  // NOLINTEND(clang-analyzer-optin.core.EnumCastOutOfRange)
  CHECK(fault({"bls12-381", Operation::hash_g1, p}) == "dst");
  CHECK(fault({"bls12-381", Operation::validate_g1, p, Encoding::standard, "tag"}) == "dst");
  CHECK(fault({"bls12-381", Operation::g1_add, p}) == "length");
  CHECK(fault({"bls12-381", Operation::validate_g1, joined({p, {0}})}) == "length");
  CHECK(fault({"bls12-381", Operation::pairing_check}) == "length");
  CHECK(fault({"bls12-381", Operation::map_g1, Bytes(48, 0xff)}) == "encoding");

  // (0, 2) has order 3, and only EIP-2537 adds it.
  Bytes small(96);
  small.back() = 2;
  CHECK(fault({"bls12-381", Operation::g1_add, joined({small, p})}) == "not_in_subgroup");
  small = joined({Bytes(32), small});
  CHECK(fault({"bls12-381", Operation::g1_add, joined({small, small}), Encoding::evm}) == "none");
  small.back() = 1;
  CHECK(fault({"bls24-509", Operation::g1_add, joined({small, small}), Encoding::evm}) ==
        "not_in_subgroup");

  // EIP-196 and EIP-197 have no flags, no point (1, 3), and no part of a pair.
  Bytes off(64);
  off[31] = 1;
  off[63] = 3;
  CHECK(fault({"alt-bn128", Operation::g1_add, off, Encoding::evm}) == "not_on_curve");
  CHECK(fault({"alt-bn128", Operation::g1_msm, {0x40}, Encoding::evm}) == "encoding");
  CHECK(fault({"alt-bn128", Operation::g1_msm, {0x31}, Encoding::evm}) == "encoding");
  CHECK(fault({"alt-bn128", Operation::pairing_check, Bytes(191), Encoding::evm}) == "length");
}

}  // namespace pairgate::test
