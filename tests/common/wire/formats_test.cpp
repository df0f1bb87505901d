#include "base/hex.hpp"
#include "connection/unary_call.hpp"
#include "pairgate/bls.hpp"
#include "pairgate/v1/tokens.pb.h"
#include "support/catch.hpp"
#include "support/thrown.hpp"
#include "token_list/seed.hpp"
#include "token_list/signed_list.hpp"
#include "wire/error_info.hpp"

namespace pairgate::test {
namespace {

using token_list::Seed;

constexpr token_list::SignedList::Kind notes{"NOTES", "the list", "it is not ours", ""};

bls::SecretKey signer(std::uint8_t number) {
  return bls::SecretKey::derive(token_list::signing_suite, Bytes(32, number));
}

struct Notes : token_list::SignedList {
  Notes() : SignedList(notes) {}

  // Of these entries, the page from `start` up to `end`.
  static v1::TokenKeyList page(const bls::SecretKey& key, const std::vector<std::string>& entries,
                               std::size_t start, std::size_t end) {
    Notes whole;
    whole.set_list_key(key.public_key());
    for (const std::string& entry : entries) whole.chain(view_of(entry));
    v1::TokenKeyList out;
    out.set_list_key(text_of(key.public_key()));
    for (std::size_t i = start; i < end; ++i) out.add_entries(entries[i]);
    out.set_signature(text_of(key.sign(whole.statement(), notes.dst)));
    return out;
  }

  bool take(const v1::TokenKeyList& given, std::size_t total) {
    return take_page(given, total, [&](const std::string& entry) { chain(view_of(entry)); });
  }
};

TEST_CASE("a signed list has the same head, however it is paged") {
  Notes at_once;
  CHECK(at_once.take(Notes::page(signer(1), {"a", "b"}, 0, 2), 2));
  Notes paged;
  CHECK_FALSE(paged.take(Notes::page(signer(1), {"a", "b"}, 0, 1), 2));
  CHECK(paged.signature().empty());
  CHECK(paged.take(Notes::page(signer(1), {"a", "b"}, 1, 2), 2));
  CHECK(paged.head() == at_once.head());
  CHECK(paged.head().starts_with("2:"));
}

TEST_CASE("a signed list takes only what continues it") {
  Notes known;
  known.take(Notes::page(signer(1), {"a", "b"}, 0, 2), 2);
  const auto fault = [&](std::uint8_t key, const std::vector<std::string>& entries) {
    return complaint<KeyListError>([&] {
      Notes(known).take(Notes::page(signer(key), entries, 2, entries.size()), entries.size());
    });
  };
  CHECK(fault(1, {"a", "b", "c"}).empty());
  CHECK_HAS(fault(1, {"a", "x", "c"}), "was rewritten");
  CHECK_HAS(fault(1, {"a", "x"}), "was rewritten");
  CHECK_HAS(fault(1, {"a"}), "was cut from 2 entries to 1");
  CHECK_HAS(fault(2, {"a", "b", "c"}), "another signer");
  CHECK_HAS(fault(2, {"a"}), "another signer");
}

TEST_CASE("a head passes only if it is of a start of the list, whatever the two lengths") {
  const auto list_of = [](std::uint8_t key, const std::vector<std::string>& entries) {
    Notes list;
    list.take(Notes::page(signer(key), entries, 0, entries.size()), entries.size());
    return list;
  };
  const Notes own = list_of(1, {"a", "b", "c"});
  const auto fault = [&](std::uint8_t key, const std::vector<std::string>& entries) {
    return complaint<KeyListError>(
        [&] { own.check_head(token_list::Head::parse(list_of(key, entries).head())); });
  };
  CHECK(fault(1, {}).empty());
  CHECK(fault(1, {"a"}).empty());
  CHECK(fault(1, {"a", "b"}).empty());
  CHECK(fault(1, {"a", "b", "c"}).empty());
  CHECK_HAS(fault(1, {"x"}), "has forked");
  CHECK_HAS(fault(1, {"a", "x"}), "has forked");
  CHECK_HAS(fault(1, {"x", "b", "c"}), "has forked");
  CHECK_HAS(fault(2, {}), "has forked");
  CHECK_HAS(fault(2, {"a"}), "has forked");
  CHECK_HAS(fault(1, {"a", "b", "c", "d"}), "cannot tell");
  CHECK_HAS(fault(1, {"a", "x", "c", "d"}), "cannot tell");
}

TEST_CASE("two lists are called the same only if their hashes are") {
  const std::string own = "0:" + std::string(64, 'a');
  const auto said = [&](const std::string& other) {
    return token_list::agreement_text(own, token_list::Head::parse(other));
  };
  CHECK(said(own) == "The two lists are the same.");
  CHECK_HAS(said("0:" + std::string(64, 'b')), "Nothing is confirmed");
}

TEST_CASE("a head is read only if it is whole") {
  using token_list::Head;
  const std::string hash(64, 'a');
  CHECK(Head::parse(" 12:" + std::string(64, 'A') + "\r\n").text() == "12:" + hash);
  for (const std::string& text :
       {std::string(), hash, ':' + hash, std::string("12"), std::string(64, '0'),
        "12:" + hash.substr(2), "12:" + hash + "aa", "-1:" + hash, "1 2:" + hash,
        "4294967297:" + hash, "12:" + hash.substr(1) + 'g'}) {
    CAPTURE(text);
    CHECK_THROWS_AS(Head::parse(text), std::invalid_argument);
  }
}

TEST_CASE("a seed comes back from its text, unless any digit is changed") {
  const Seed seed(Bytes(Seed::size, 7));
  const std::string text = seed.text();
  CHECK(text.starts_with("01" + to_hex(seed.bytes())));
  CHECK(Seed::parse(text) == seed);
  for (std::size_t i = 0; i < text.size(); ++i) {
    std::string mistyped = text;
    mistyped[i] = text[i] == 'f' ? 'e' : 'f';
    CHECK_THROWS_AS(Seed::parse(mistyped), std::invalid_argument);
  }
}

TEST_CASE("a request's type names its method") {
  CHECK(wire::path_of(wire::method_taking(v1::RedeemRequest())) ==
        "/pairgate.v1.TokenService/Redeem");
  CHECK_THROWS_AS(wire::method_taking(v1::RedeemResponse()), std::logic_error);
}

TEST_CASE("a stray byte does not cost a status its reason") {
  const grpc::Status status = wire::error_status(grpc::ABORTED, {"R", {{"k", "\xff"}}}, "\xff");
  CHECK(wire::error_info(status).reason == "R");
}

TEST_CASE("an error's details take no name from a program that links Google's own") {
  const auto& pool = *google::protobuf::DescriptorPool::generated_pool();
  CHECK(pool.FindMessageTypeByName("google.rpc.Status") == nullptr);
  CHECK(pool.FindMessageTypeByName("google.rpc.ErrorInfo") == nullptr);
}

}  // namespace
}  // namespace pairgate::test
