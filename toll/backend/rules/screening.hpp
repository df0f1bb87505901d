// The part of an upload that changes nothing: which broadcasts are genuine, and who is suspect.
#pragma once

#include "pairgate/toll/v1/verify.pb.h"
#include "protocol/broadcast.hpp"
#include "toll_rules/context.hpp"
#include "toll_rules/steps.hpp"

namespace pairgate::toll::backend {

struct Heard {
  v1::SightingVerdict verdict = v1::SIGHTING_VERDICT_INVALID;  // accepted, if it is genuine
  const v1::Period* period = nullptr;
  Broadcast broadcast{};
  Digest message{};
  // If its plate was looked up: the vehicle that had it then, or 0 for none.
  std::optional<std::int64_t> owner{};
};

struct CheckedRecord {
  const v1::Record* record = nullptr;
  const v1::Period* period = nullptr;  // of the record's time, if any
  std::optional<std::string> plate{};  // its key, if the camera's reading has one
  std::vector<Heard> heard{};
  Judgement judgement{};
};

// The results point into both arguments. Throws ServiceError if pairgated fails.
Steps<std::vector<CheckedRecord>> check_records(Context& context, const Schedule& schedule,
                                                const v1::UploadRequest& request);

}  // namespace pairgate::toll::backend
