// Keeps passwords and tokens out of what is shown.
#pragma once

#include <string>

namespace treefold {

// `text` with a star for each character of the password in an address, and of `password=` or `sig=`. A `${name}` that
// stands for one is left.
std::string hide_secrets(std::string text);

}  // namespace treefold
