// Limits on one request. The .proto files say what each means.
#pragma once

#include <cstddef>

namespace pairgate::services {

// gRPC's default, so that a client which has changed no setting can send any request.
inline constexpr std::size_t max_request_bytes = 4 << 20;
inline constexpr std::size_t max_batch_items = 16'384;
// This bounds the memory of one item.
inline constexpr std::size_t max_aggregate_keys = 65'536;
// The augmented suites hash a shared message once for each key.
inline constexpr std::size_t max_shared_message_bytes = 64 << 20;

// So that the ciphertext fits a request to decrypt it.
inline constexpr std::size_t max_plaintext_bytes = 4'000'000;

// Each one that is tried costs a verification.
inline constexpr std::size_t max_versions_tried = 16;

// One request may cost a caller so many seconds of its rate. The floor is the dearest single task,
// and twice the dearest aggregate, so that smaller batches always get through.
inline constexpr std::size_t most_overdraft_seconds = 60;
inline constexpr std::size_t always_affordable_items = 131'072;

// With its framing, a full batch's response then also fits gRPC's default.
inline constexpr std::size_t max_detail_bytes = 240;
static_assert(max_batch_items * (max_detail_bytes + 16) <= 4 << 20);

}  // namespace pairgate::services
