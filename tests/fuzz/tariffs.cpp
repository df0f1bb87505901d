#include "harness.hpp"
#include "program/operator/tariff_text.hpp"
#include "protocol/tariff_file.hpp"
#include "wire/tuning.hpp"

namespace pairgate::fuzz {
namespace {

void check_sound_tariff(const toll::v1::Tariff& tariff) {
  require(!refuses<std::invalid_argument>([&] { toll::check_is_lower(tariff, tariff); }),
          "a tariff is no dearer than itself");
  require(toll::weak_fines(tariff).size() <= 7, "each fine has at most one warning");
  toll::v1::Period period;
  *period.mutable_tariff() = tariff;
  for (const toll::v1::Zone& zone : tariff.zones()) {
    require(toll::tokens_due(period, 2'000'000'000, toll::Place::of(zone.outline(0))) <=
                toll::most_tokens(tariff),
            "no place costs more than the most tokens");
  }
}

bool check_tariff_file(ByteView input) {
  toll::v1::Tariff tariff;
  if (refuses<std::invalid_argument>([&] { tariff = toll::parse_tariff(text_in(input)); }))
    return false;
  check_sound_tariff(tariff);
  toll::v1::Tariff again = toll::parse_tariff(toll::operating::tariff_text(tariff));
  // It is written with 15 digits.
  require(std::abs(again.heard_share() - tariff.heard_share()) < 1e-15, "the share is kept");
  again.set_heard_share(tariff.heard_share());
  require(again.SerializeAsString() == tariff.SerializeAsString(),
          "a tariff survives being written");
  return true;
}

// As a server gets it.
bool check_tariff_message(ByteView input) {
  toll::v1::Tariff tariff;
  if (!tariff.ParseFromArray(input.data(), static_cast<int>(input.size())) ||
      refuses<std::invalid_argument>([&] { toll::check_tariff(tariff); }))
    return false;
  check_sound_tariff(tariff);
  toll::parse_tariff(toll::operating::tariff_text(tariff));
  return true;
}

}  // namespace

Target tariffs() {
  wire::silence_grpc_log();
  const toll::v1::Tariff sample = toll::sample_tariff();
  return {{"file",
           check_tariff_file,
           {to_bytes(toll::sample_tariff_text()), to_bytes(toll::operating::tariff_text(sample))}},
          {"message", check_tariff_message, {to_bytes(sample.SerializeAsString())}}};
}

}  // namespace pairgate::fuzz
