#include <type_traits>

#include "services/allowance.hpp"
#include "services/handlers.hpp"
#include "services/limits.hpp"
#include "services/operations.hpp"

namespace pairgate::services {

service::RpcTable rpc_table(const Resources& resources) {
  namespace op = operation;
  using enum service::Queue;
  using enum service::Audit;
  using Needs = service::Service::Needs;
  using service::any_known_caller;
  using service::anyone;
  const auto on = [&resources]<class Handler>(Handler* handler) {
    return [&resources, handler](const service::Request& call) {
      auto made = handler(call, resources);
      if constexpr (std::is_same_v<Handler, JobHandler>) {
        if (call.rate != 0) require_affordable(call, made->plan().items);
      }
      return made;
    };
  };

  // Verifying and the groups need neither the disk nor, for most callers, a stored key.
  // clang-format off
  return {{PAIRGATE_PROTO_FILES}, max_request_bytes, {
    {"pairgate.v1.CallerService", {
      {"CreateCaller",     op::manage_callers, admin,   each_change, on(create_caller)},
      {"GetCaller",        op::manage_callers, admin,   unaudited,   on(get_caller)},
      {"ListCallers",      op::manage_callers, admin,   unaudited,   on(list_callers)},
      {"UpdateCaller",     op::manage_callers, admin,   each_change, on(update_caller)},
      {"DeleteCaller",     op::manage_callers, admin,   each_change, on(delete_caller)},
      {"AddCredential",    op::manage_callers, admin,   each_change, on(add_credential)},
      {"RevokeCredential", op::manage_callers, admin,   each_change, on(revoke_credential)},
      {"ConfirmCallers",   op::manage_callers, admin,   each_change, on(confirm_callers)}}},
    {"pairgate.v1.GroupService", {
      {"Compute",          op::compute,        by_cost, unaudited,   on(compute_in_groups)}},
     Needs::database},
    {"pairgate.v1.IbeService", {
      {"GetMasterKey",     op::encrypt,        quick,   unaudited,   on(get_master_key)},
      {"Extract",          op::extract,        by_cost, each_use,    on(extract_identity_key)},
      {"Encrypt",          op::encrypt,        by_cost, unaudited,   on(encrypt_to_identity)},
      {"Decrypt",          op::decrypt,        by_cost, each_use,    on(decrypt_as_identity)},
      // Either of two operations allows it, so its handler checks the grants.
      {"DecryptHeader",    any_known_caller,   by_cost, each_use,    on(decrypt_header)}}},
    {"pairgate.v1.InfoService", {
      {"GetServerInfo",    any_known_caller,   at_once, unaudited,   on(get_server_info)}},
     Needs::nothing},
    {"pairgate.v1.KeyService", {
      {"CreateKey",        op::create_keys,    admin,   each_change, on(create_key)},
      {"ImportKey",        op::import_keys,    admin,   each_change, on(import_key)},
      {"GetKey",           op::read_keys,      quick,   unaudited,   on(get_key)},
      // Not quick, since a caller with narrow grants makes it pass over every key.
      {"ListKeys",         op::read_keys,      admin,   unaudited,   on(list_keys)},
      {"RotateKey",        op::rotate_keys,    admin,   each_change, on(rotate_key)},
      {"DisableKey",       op::disable_keys,   admin,   each_change, on(disable_key)},
      {"EnableKey",        op::enable_keys,    admin,   each_change, on(enable_key)},
      {"DestroyKey",       op::destroy_keys,   admin,   each_change, on(destroy_key)}}},
    {"pairgate.v1.SigningService", {
      {"Sign",             op::sign,           by_cost, each_use,    on(sign_one)},
      {"BatchSign",        op::sign,           by_cost, each_use,    on(sign_batch)},
      {"ProvePossession",  op::sign,           quick,   each_use,    on(prove_possession)}}},
    {"pairgate.v1.TokenService", {
      // From memory, so that strangers take up no queue.
      {"ListTokenKeys",    anyone,             at_once, unaudited,   on(list_token_keys)},
      {"IssueTokens",      op::issue_tokens,   by_cost, each_use,    on(issue_tokens)},
      {"ListIssuances",    op::issue_tokens,   admin,   unaudited,   on(list_issuances)},
      {"Redeem",           op::redeem_tokens,  by_cost, unaudited,   on(redeem_one)},
      {"BatchRedeem",      op::redeem_tokens,  by_cost, unaudited,   on(redeem_batch)},
      {"ListTokenUsage",   op::read_keys,      admin,   unaudited,   on(list_token_usage)},
      {"RestoreTokenKeys", op::restore_tokens, admin,   each_change, on(restore_token_keys)},
      {"ResumeRedemption", op::restore_tokens, admin,   each_change, on(resume_redemption)}}},
    {"pairgate.v1.VerificationService", {
      {"Verify",           op::verify,         by_cost, unaudited,   on(verify_one)},
      {"BatchVerify",      op::verify,         by_cost, unaudited,   on(verify_batch)},
      {"VerifyStream",     op::verify,         by_cost, unaudited,   on(verify_stream),
       /*role=*/{}, /*streaming=*/true},
      {"Aggregate",        op::verify,         by_cost, unaudited,   on(aggregate_signatures)},
      {"AggregateVerify",  op::verify,         by_cost, unaudited,   on(verify_aggregate)}},
     Needs::database}}};
  // clang-format on
}

}  // namespace pairgate::services
