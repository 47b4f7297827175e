#pragma once

/// Guest libraries hide everything but what carries this mark.
#define SLEUTH_EXPORT extern "C" __attribute__((visibility("default")))
