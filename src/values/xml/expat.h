// expat, with all the functions that it was built with.
#pragma once

// In this order: the first says which functions the library has.
#include <expat_config.h>
//
#include <expat.h>
