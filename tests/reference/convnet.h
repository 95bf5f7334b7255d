#pragma once

#include "core/convnet/network.h"

namespace bocage::reference {

convnet::Tensor RunNetwork(const convnet::Network& network, convnet::Tensor input);

}  // namespace bocage::reference
