#include "ibe/envelope.hpp"
#include "pairgate/v1/ibe.pb.h"
#include "raw_client.hpp"
#include "secure_server.hpp"
#include "support/catch.hpp"

namespace pairgate::test {
namespace {

template <class Action>
std::string refusal(Action action) {
  return refusal_of<ServiceError>(action);
}

Bytes as_bytes(const std::string& text) { return {text.begin(), text.end()}; }

Reply encrypt(const RawClient& thin, const std::string& identity, const std::string& plaintext) {
  v1::EncryptRequest request;
  request.set_key_name("mail");
  request.set_identity(identity);
  request.set_plaintext(plaintext);
  request.set_associated_data("ad");
  return thin.call("/pairgate.v1.IbeService/Encrypt", request.SerializeAsString());
}

Reply decrypt(const RawClient& thin, const std::string& identity, const std::string& ciphertext,
              const std::string& associated_data = "ad") {
  v1::DecryptRequest request;
  request.set_key_name("mail");
  request.set_identity(identity);
  request.set_ciphertext(ciphertext);
  request.set_associated_data(associated_data);
  return thin.call("/pairgate.v1.IbeService/Decrypt", request.SerializeAsString());
}

TEST_CASE("the SDK and a thin client open each other's ciphertexts, across a rotation") {
  const ScratchFolder data;
  const ServerProcess server(data, {"--insecure"});
  const Client client({.server = server.address(), .insecure = true});
  const RawClient thin(server);
  client.create_key("mail", KeyPurpose::ibe, GENERATE(Suite::g1_basic, Suite::g2_basic));
  const std::string longest(4'000'000 - 2, 'x');
  const std::string theirs = encrypt(thin, "ann", longest).as<v1::EncryptResponse>().ciphertext();
  const std::string ours =
      as_string(ibe::encrypt(client.master_key("mail"), "ann", as_bytes("hi"), as_bytes("ad")));
  client.rotate_key("mail");

  const Bytes opened =
      ibe::decrypt(client.extract_key("mail", "ann", 1), as_bytes(theirs), as_bytes("ad"));
  CHECK((as_string(opened) == longest));
  CHECK((decrypt(thin, "ann", theirs).as<v1::DecryptResponse>().plaintext() == longest));
  CHECK(decrypt(thin, "ann", ours).as<v1::DecryptResponse>().plaintext() == "hi");
  CHECK_THROWS_AS(ibe::decrypt(client.extract_key("mail", "ann"), as_bytes(ours), as_bytes("ad")),
                  DecryptionError);

  CHECK(encrypt(thin, "ann", longest + 'x').refused(grpc::INVALID_ARGUMENT, "INVALID_FIELD"));
  CHECK(encrypt(thin, "a\nb", "").refused(grpc::INVALID_ARGUMENT, "INVALID_FIELD"));
  for (const Reply& reply :
       {decrypt(thin, "bob", ours), decrypt(thin, "ann", ours, ""), decrypt(thin, "ann", ""),
        decrypt(thin, "ann", ours.substr(0, ours.size() - 1))})
    CHECK(reply.refused(grpc::INVALID_ARGUMENT, "BAD_CIPHERTEXT"));
  client.disable_key("mail", 1);
  CHECK(decrypt(thin, "ann", ours).refused(grpc::FAILED_PRECONDITION, "KEY_DISABLED"));
}

TEST_CASE("an identity's key serves only callers with one grant for the key and the identity") {
  SecureServer site;
  site.client.create_key("mail", KeyPurpose::ibe);
  site.client.create_key("files", KeyPurpose::ibe);
  const Client ann(site.enrol("ann", {{{"ibe.extract"}, {"mail"}, {"ann", "*@team"}},
                                      {{"ibe.extract"}, {"files"}, {"bob"}},
                                      {{"sign", "tokens.issue"}, {"*"}}}));
  CHECK(ann.extract_key("mail", "ann").identity() == "ann");
  CHECK(ann.extract_key("mail", "all@team").identity() == "all@team");
  for (const char* other : {"bob", "Ann", "ann ", "all@team.evil", "*"})
    CHECK(refusal([&] { ann.extract_key("mail", other); }) == "NOT_GRANTED");
  // An identity's key is a signature on its name.
  CHECK(refusal([&] { ann.sign("mail", as_bytes("bob")); }) == "WRONG_PURPOSE");

  const auto profile = site.enrol("thin", {{{"ibe.decrypt"}, {"mail"}, {"ann"}}}).profile;
  const RawClient thin(site.server, wire::read_profile(profile));
  const auto sealed_for = [&](const char* identity) {
    return as_string(
        ibe::encrypt(site.client.master_key("mail"), identity, as_bytes("hi"), as_bytes("ad")));
  };
  CHECK(decrypt(thin, "ann", sealed_for("ann")).status.ok());
  CHECK(decrypt(thin, "bob", sealed_for("bob")).refused(grpc::PERMISSION_DENIED, "NOT_GRANTED"));
  CHECK(decrypt(thin, "ann", sealed_for("bob")).refused(grpc::INVALID_ARGUMENT, "BAD_CIPHERTEXT"));
  CHECK(refusal([&] { Client({.profile = profile}).extract_key("mail", "ann"); }) == "NOT_GRANTED");

  std::vector<std::string> extracted;
  for (const auto& event : site.audit_events()) {
    if (event["method"] == "Extract" && event["outcome"] == "ok")
      extracted.push_back(event["detail"]);
  }
  CHECK(extracted == std::vector<std::string>{"ann", "all@team"});
}

TEST_CASE("either grant decrypts any size through the SDK, within its keys and identities") {
  const std::string operation = GENERATE("ibe.decrypt", "ibe.extract");
  const std::string other = operation == "ibe.decrypt" ? "ibe.extract" : "ibe.decrypt";
  SecureServer site;
  site.client.create_key("mail", KeyPurpose::ibe);
  site.client.create_key("files", KeyPurpose::ibe);
  const ClientOptions options = site.enrol("ann", {{{operation}, {"mail"}, {"ann"}},
                                                   {{other}, {"files"}, {"bob"}},
                                                   {{"ibe.encrypt"}, {"*"}, {"*"}}});
  const Client ann(options);
  const Bytes data = as_bytes("ad");
  const auto sealed = [&](const char* name, const char* identity, const Bytes& plaintext = {}) {
    return ibe::encrypt(site.client.master_key(name), identity, plaintext, data);
  };
  const Bytes large(5 << 20, 7);  // more than a request holds
  const Bytes file = sealed("mail", "ann", large);
  site.client.rotate_key("mail");
  CHECK((ann.decrypt("mail", "ann", file, data) == large));
  CHECK(ann.decrypt("mail", "ann", sealed("mail", "ann"), data).empty());

  CHECK(refusal([&] { ann.decrypt("mail", "bob", sealed("mail", "bob"), data); }) == "NOT_GRANTED");
  CHECK(refusal([&] { ann.decrypt("files", "ann", sealed("files", "ann"), data); }) ==
        "NOT_GRANTED");
  CHECK(refusal([&] { ann.decrypt("none", "ann", file, data); }) == "NOT_GRANTED");
  const Client sender(site.enrol("sender", {{{"ibe.encrypt"}, {"*"}, {"*"}}}));
  CHECK(refusal([&] { sender.decrypt("mail", "ann", file, data); }) == "NOT_GRANTED");
  CHECK_THROWS_AS(ann.decrypt("mail", "ann", sealed("mail", "bob"), data), DecryptionError);
  CHECK_THROWS_AS(ann.decrypt("mail", "ann", sealed("files", "ann"), data), DecryptionError);
  CHECK_THROWS_AS(ann.decrypt("mail", "ann", file), DecryptionError);
  CHECK_THROWS_AS(ann.decrypt("mail", "ann", ByteView(file).first(file.size() - 1), data),
                  DecryptionError);

  const RawClient thin(site.server, wire::read_profile(options.profile));
  const Bytes right = ibe::data_digest_of(file, data);
  const auto ask = [&](std::size_t size, const Bytes& digest) {
    v1::DecryptHeaderRequest request;
    request.set_data_digest(digest.data(), digest.size());
    request.set_key_name("mail");
    request.set_identity("ann");
    request.set_header(file.data(), size);
    return thin.call("/pairgate.v1.IbeService/DecryptHeader", request.SerializeAsString());
  };
  CHECK(ask(2048, right).as<v1::DecryptHeaderResponse>().file_key().size() == 32);
  CHECK(ask(2049, right).refused(grpc::INVALID_ARGUMENT, "INVALID_FIELD"));
  CHECK(ask(2048, {}).refused(grpc::INVALID_ARGUMENT, "INVALID_FIELD"));
  CHECK(ask(2048, ibe::data_digest_of(file, as_bytes("guess")))
            .refused(grpc::INVALID_ARGUMENT, "BAD_CIPHERTEXT"));
  CHECK(ask(100, right).refused(grpc::INVALID_ARGUMENT, "BAD_CIPHERTEXT"));
  site.client.disable_key("mail", 1);
  CHECK(refusal([&] { ann.decrypt("mail", "ann", file, data); }) == "KEY_DISABLED");

  // Each use is on record, and no call that was allowed left a denial there.
  std::vector<int> versions;
  int denials = 0;
  int unopened = 0;
  for (const auto& event : site.audit_events()) {
    if (event.value("caller", "") != "ann") continue;
    CHECK(event["method"] == "DecryptHeader");
    if (event["outcome"] == "NOT_GRANTED") ++denials;
    if (event["outcome"] == "BAD_CIPHERTEXT") ++unopened;
    if (event["outcome"] != "ok") continue;
    CHECK(event["key"] == "mail");
    CHECK(event["detail"] == "ann");
    versions.push_back(event["key_version"]);
  }
  CHECK(versions == std::vector{1, 2, 1, 1});
  CHECK(unopened == 4);  // two for another recipient, and two with other associated data
  CHECK(denials == 3);
}

TEST_CASE("a key of another purpose gives out no identity's key") {
  const SecureServer site;
  site.client.create_key("k", GENERATE(KeyPurpose::sign, KeyPurpose::token));
  CHECK(refusal([&] { site.client.extract_key("k", "ann"); }) == "WRONG_PURPOSE");
  CHECK(refusal([&] { site.client.master_key("k"); }) == "WRONG_PURPOSE");
}

}  // namespace
}  // namespace pairgate::test
