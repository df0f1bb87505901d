#pragma once

namespace pairgate {

// Makes a closed pipe, a closed standard stream or a file at its size limit fail like any other
// write. It must run before any descriptor is opened.
void prepare_standard_streams();

}  // namespace pairgate
