#include "bls/signing.hpp"
#include "callers/grants.hpp"
#include "ibe/envelope.hpp"
#include "ibe/identity.hpp"
#include "pairgate/v1/ibe.pb.h"
#include "service/auditing.hpp"
#include "service/simple_job.hpp"
#include "services/administration.hpp"
#include "services/fields.hpp"
#include "services/key_access.hpp"
#include "services/limits.hpp"
#include "services/operations.hpp"
#include "services/weights.hpp"

namespace pairgate::services {
namespace {

using service::Request;
using telemetry::AuditEvent;

constexpr std::size_t max_quick_bytes = 256 << 10;

// Wipes a string or a vector when it goes out of scope.
template <class Buffer>
struct WipedAfter {
  Buffer& buffer;
  ~WipedAfter() { wipe(buffer.data(), buffer.size()); }
};
template <class Buffer>
WipedAfter(Buffer&) -> WipedAfter<Buffer>;

JobPtr job_under(const Request& request, const Resources& resources, const std::string& name,
                 std::function<std::string()> work) {
  const auto key = resources.keys.find(name);
  const bool is_quick = request.bytes.size() <= max_quick_bytes &&
                        (!key || suite_curve(key->spec.suite) != "bls24-509");
  return service::simple_job(request, std::move(work), key ? weight_of(key->spec.suite) : 1,
                             is_quick ? service::Queue::quick : service::Queue::bulk);
}

void require_identity(const std::string& identity) {
  try {
    ibe::check_identity(identity);
  } catch (const std::invalid_argument& rule) {
    throw Refusal::invalid_field(rule.what());
  }
}

// The record of a use of this identity's key, which the caller must be granted.
AuditEvent granted_use(const Request& request, std::string_view needed, const std::string& name,
                       const std::string& identity) {
  require_key(request, needed, name);
  require_identity(identity);
  callers::require(*request.caller, needed, name, identity);
  AuditEvent use = request.audit_event();
  use.key = name;
  use.detail = identity;
  return use;
}

// For the calls that serve both kinds of master key.
KeyPurpose either_purpose(const Resources& resources, const std::string& name) {
  const auto key = resources.keys.find(name);
  return key && key->spec.purpose == KeyPurpose::agree ? KeyPurpose::agree : KeyPurpose::ibe;
}

ibe::MasterKey master_key(const Resources& resources, const std::string& name, std::uint32_t number,
                          KeyPurpose purpose) {
  const auto key = resources.keys.usable(name, number, purpose);
  const keys::Version& version = number == 0 ? key->versions.back() : key->versions[number - 1];
  return {name, version.number, key->spec.suite, key->spec.dst, version.public_key};
}

void write(const ibe::MasterKey& key, v1::MasterKey& out) {
  out.set_key_name(key.key_name);
  out.set_key_version(key.key_version);
  out.set_suite(std::string(suite_id(key.suite)));
  out.set_dst(key.dst);
  out.set_public_key(text_of(key.public_key));
}

// Gives the key to `answer`, and returns its response once the use is on record.
std::string with_identity_key(const Resources& resources, AuditEvent use, KeyPurpose purpose,
                              const std::function<std::string(const ibe::IdentityKey&)>& answer) {
  std::string response;
  std::exception_ptr refusal;
  try {
    const ibe::MasterKey master = master_key(resources, use.key, use.key_version, purpose);
    use.key_version = master.key_version;
    resources.keys.use(use.key, use.key_version, purpose, [&](ByteView secret) {
      const ByteView identity = view_of(use.detail);
      std::vector<Bytes> signatures =
          bls::sign(master.suite, secret, master.public_key, {&identity, 1}, master.dst);
      const WipedAfter wiped{signatures[0]};
      response = answer({master, use.detail, signatures[0]});
    });
  } catch (const Refusal&) {
    refusal = std::current_exception();
  }
  const WipedAfter unsent{response};
  service::record_use(resources.audit, std::move(use), refusal);
  return std::exchange(response, {});
}

std::string extract_response(const ibe::IdentityKey& key) {
  v1::ExtractResponse response;
  write(key.master(), *response.mutable_master_key());
  response.set_secret(key.secret().data(), key.secret().size());
  const WipedAfter wiped{*response.mutable_secret()};
  return response.SerializeAsString();
}

template <class Action>
auto opening(Action action) {
  try {
    return action();
  } catch (const DecryptionError& error) {
    throw Refusal(Refusal::Code::invalid_argument, "BAD_CIPHERTEXT", error.what());
  }
}

std::string decrypt_response(const ibe::IdentityKey& key, const v1::DecryptRequest& fields) {
  Bytes plaintext = opening([&] {
    return ibe::decrypt(key, view_of(fields.ciphertext()), view_of(fields.associated_data()));
  });
  const WipedAfter wiped{plaintext};
  v1::DecryptResponse response;
  response.set_plaintext(text_of(plaintext));
  response.set_key_version(key.master().key_version);
  const WipedAfter copy{*response.mutable_plaintext()};
  return response.SerializeAsString();
}

std::string header_response(const ibe::IdentityKey& key, const v1::DecryptHeaderRequest& fields) {
  const ibe::FileKey file_key = opening([&] {
    return ibe::file_key_of(key, view_of(fields.header()), view_of(fields.data_digest()));
  });
  v1::DecryptHeaderResponse response;
  write(key.master(), *response.mutable_master_key());
  response.set_file_key(file_key.secret().data(), file_key.secret().size());
  const WipedAfter wiped{*response.mutable_file_key()};
  return response.SerializeAsString();
}

// Whoever may have the identity's key may have what it opens. So a client need not try one call and
// then another, which would put a denial in the audit log for each file.
std::string_view header_operation(const callers::Caller& caller, const std::string& name,
                                  const std::string& identity) {
  return callers::allows(caller, operation::extract, name, identity) ? operation::extract
                                                                     : operation::decrypt;
}

}  // namespace

JobPtr get_master_key(const Request& request, const Resources& resources) {
  const auto fields = admin_request<v1::GetMasterKeyRequest>(request);
  require_key(request, fields->key_name());
  return service::simple_job(request, [&resources, fields] {
    v1::GetMasterKeyResponse response;
    write(master_key(resources, fields->key_name(), fields->key_version(),
                     either_purpose(resources, fields->key_name())),
          *response.mutable_master_key());
    return response.SerializeAsString();
  });
}

JobPtr extract_identity_key(const Request& request, const Resources& resources) {
  const auto fields = admin_request<v1::ExtractRequest>(request);
  AuditEvent use =
      granted_use(request, request.method.operation, fields->key_name(), fields->identity());
  use.key_version = fields->key_version();
  return job_under(request, resources, use.key, [&resources, use] {
    return with_identity_key(resources, use, either_purpose(resources, use.key), extract_response);
  });
}

JobPtr encrypt_to_identity(const Request& request, const Resources& resources) {
  const std::shared_ptr<v1::EncryptRequest> fields(
      new v1::EncryptRequest, [](v1::EncryptRequest* spent) {
        const std::unique_ptr<v1::EncryptRequest> owner(spent);
        const WipedAfter wiped{*spent->mutable_plaintext()};
      });
  service::decode(request.bytes, *fields);
  require_key(request, fields->key_name());
  require_identity(fields->identity());
  if (fields->plaintext().size() + fields->associated_data().size() > max_plaintext_bytes) {
    throw Refusal::invalid_field(
        "the plaintext and the associated data have over 4,000,000 bytes; the SDK has no limit");
  }
  return job_under(request, resources, fields->key_name(), [&resources, fields] {
    const ibe::MasterKey master =
        master_key(resources, fields->key_name(), fields->key_version(), KeyPurpose::ibe);
    v1::EncryptResponse response;
    response.set_ciphertext(
        text_of(ibe::encrypt(master, fields->identity(), view_of(fields->plaintext()),
                             view_of(fields->associated_data()))));
    response.set_key_version(master.key_version);
    return response.SerializeAsString();
  });
}

JobPtr decrypt_as_identity(const Request& request, const Resources& resources) {
  const auto fields = std::make_shared<v1::DecryptRequest>();
  service::decode(request.bytes, *fields);
  AuditEvent use =
      granted_use(request, request.method.operation, fields->key_name(), fields->identity());
  use.key_version =
      opening([&] { return ibe::recipient_of(view_of(fields->ciphertext())); }).key_version;
  return job_under(request, resources, fields->key_name(), [&resources, use, fields] {
    return with_identity_key(resources, use, KeyPurpose::ibe, [&](const ibe::IdentityKey& key) {
      return decrypt_response(key, *fields);
    });
  });
}

JobPtr decrypt_header(const Request& request, const Resources& resources) {
  if (!callers::allows(*request.caller, operation::extract))
    callers::require(*request.caller, operation::decrypt);
  const auto fields = admin_request<v1::DecryptHeaderRequest>(request);
  const std::string& name = fields->key_name();
  const std::string& identity = fields->identity();
  AuditEvent use =
      granted_use(request, header_operation(*request.caller, name, identity), name, identity);
  if (fields->header().size() > ibe::longest_header)
    throw Refusal::invalid_field("the header has over 2,048 bytes");
  if (fields->data_digest().size() != ibe::data_digest_size)
    throw Refusal::invalid_field("data_digest must have 32 bytes, even with no associated data");
  use.key_version =
      opening([&] { return ibe::recipient_of(view_of(fields->header())); }).key_version;
  return job_under(request, resources, name, [&resources, use, fields] {
    return with_identity_key(resources, use, KeyPurpose::ibe, [&](const ibe::IdentityKey& key) {
      return header_response(key, *fields);
    });
  });
}

}  // namespace pairgate::services
