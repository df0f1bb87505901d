#pragma once

#include <span>
#include <string>
#include <string_view>

namespace pairgate {

// The end of a message about a name that is not known: "; did you mean ...?" if one is close, and
// otherwise nothing. Of a dotted name, the last part alone may match, as when it is misplaced.
std::string suggestion(std::string_view given, std::span<const std::string_view> known);

}  // namespace pairgate
