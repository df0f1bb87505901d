#include "pairgate/v1/signing.pb.h"
#include "service/auditing.hpp"
#include "service/simple_job.hpp"
#include "services/batch_size.hpp"
#include "services/fields.hpp"
#include "services/handlers.hpp"
#include "services/key_access.hpp"
#include "services/sign_job.hpp"
#include "services/weights.hpp"

namespace pairgate::services {
namespace {

class SignOne final : public SignJob {
 public:
  SignOne(const service::Request& request, const Resources& resources)
      : SignJob(request, resources), request_(request.bytes) {
    prepare(request, request_->key_name(), request_->key_version(), {view_of(request_->message())},
            request_.memory());
  }

 private:
  std::string encode_response(std::span<const Bytes> signatures,
                              std::uint32_t key_version) const override {
    v1::SignResponse response;
    response.set_signature(text_of(signatures.front()));
    response.set_key_version(key_version);
    return response.SerializeAsString();
  }

  service::Decoded<v1::SignRequest> request_;
};

class SignMany final : public SignJob {
 public:
  SignMany(const service::Request& request, const Resources& resources)
      : SignJob(request, resources),
        request_(within_item_limit(request.bytes, v1::BatchSignRequest::kMessagesFieldNumber)) {
    require_items(request_->messages_size());
    std::vector<ByteView> messages;
    for (const std::string& message : request_->messages()) messages.push_back(view_of(message));
    prepare(request, request_->key_name(), request_->key_version(), std::move(messages),
            request_.memory());
  }

 private:
  std::string encode_response(std::span<const Bytes> signatures,
                              std::uint32_t key_version) const override {
    v1::BatchSignResponse response;
    for (const Bytes& signature : signatures) response.add_signatures(text_of(signature));
    response.set_key_version(key_version);
    return response.SerializeAsString();
  }

  service::Decoded<v1::BatchSignRequest> request_;
};

std::string possession_response(const Resources& resources, telemetry::AuditEvent use) {
  keys::KeyRing::Possession possession;
  std::exception_ptr refusal;
  try {
    possession = resources.keys.prove_possession(use.key, use.key_version);
    use.key_version = possession.version;
  } catch (const Refusal&) {
    refusal = std::current_exception();
  }
  service::record_use(resources.audit, std::move(use), refusal);

  v1::ProvePossessionResponse response;
  response.set_proof(text_of(possession.proof));
  response.set_key_version(possession.version);
  response.set_public_key(text_of(possession.public_key));
  response.set_suite(std::string(suite_id(possession.suite)));
  return response.SerializeAsString();
}

}  // namespace

JobPtr sign_one(const service::Request& request, const Resources& resources) {
  return std::make_unique<SignOne>(request, resources);
}

JobPtr sign_batch(const service::Request& request, const Resources& resources) {
  return std::make_unique<SignMany>(request, resources);
}

JobPtr prove_possession(const service::Request& request, const Resources& resources) {
  const service::Decoded<v1::ProvePossessionRequest> fields(request.bytes);
  require_key(request, fields->key_name());
  telemetry::AuditEvent use = request.audit_event();
  use.key = fields->key_name();
  use.key_version = fields->key_version();
  const auto key = resources.keys.find(use.key);
  return service::simple_job(
      request, [&resources, use] { return possession_response(resources, use); },
      key ? weight_of(key->spec.suite) : 1);
}

}  // namespace pairgate::services
