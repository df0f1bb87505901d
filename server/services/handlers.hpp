// What each row of the table of RPCs calls. See service::Method.
#pragma once

#include "services/services.hpp"

namespace pairgate::services {

using JobPtr = std::unique_ptr<service::Job>;
using JobHandler = JobPtr(const service::Request&, const Resources&);
using AnswerHandler = std::string(const service::Request&, const Resources&);

JobHandler create_caller, get_caller, list_callers, update_caller, delete_caller, add_credential,
    revoke_credential, confirm_callers;
JobHandler compute_in_groups;
JobHandler get_master_key, extract_identity_key, encrypt_to_identity, decrypt_as_identity,
    decrypt_header;
AnswerHandler get_server_info;
JobHandler create_key, import_key, get_key, list_keys, rotate_key, disable_key, enable_key,
    destroy_key;
JobHandler sign_one, sign_batch, prove_possession;
AnswerHandler list_token_keys;
JobHandler issue_tokens, list_issuances, redeem_one, redeem_batch, list_token_usage,
    restore_token_keys, resume_redemption;
JobHandler verify_one, verify_batch, verify_stream, aggregate_signatures, verify_aggregate;

}  // namespace pairgate::services
