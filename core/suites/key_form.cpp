#include "suites/key_form.hpp"

#include "suites/suites.hpp"

namespace pairgate::suites {

Bytes standard_key(Suite suite, ByteView public_key) {
  const SuiteInfo& info = suite_info(suite);
  Bytes key(public_key.begin(), public_key.end());
  if (info.scheme != Scheme::bls || key.size() == info.key_format().size(info.form())) return key;
  info.with_groups([&](const auto& /*signatures*/, const auto& keys) {
    const auto parsed = keys.decode_vartime({&public_key, 1}, curve::SubgroupCheck::by_caller);
    if (parsed[0].fault == curve::PointFault::none)
      key = keys.encoding(parsed[0].value, info.form());
  });
  return key;
}

}  // namespace pairgate::suites
