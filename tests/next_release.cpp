// Linked with the objects of `sibila`, this makes a program that speaks one feature level more.
#include "cluster/settings.h"

const std::uint32_t sibila::cluster::kHighestFeatureLevel = 2;
