// Floats of 32 bits, which Treefold holds as doubles.
#pragma once

namespace treefold {

// The double that prints as `value` does.
double float_as_double(float value);

}  // namespace treefold
