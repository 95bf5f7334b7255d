#include "console/console.h"

#include <httplib.h>

namespace bocage::console {

StatusOr<std::unique_ptr<monitoring::HttpListener>> Start(
    std::shared_ptr<grpc::Channel> /*services*/, const Options& options) {
  return monitoring::HttpListener::Start(std::make_unique<httplib::Server>(), options.listen, 1);
}

}  // namespace bocage::console
