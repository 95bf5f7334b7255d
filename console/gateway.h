#pragma once

#include <memory>
#include <vector>

#include "console/body.h"
#include "console/console.h"
#include "console/endpoint.h"
#include "core/base/status.h"

namespace bocage::console {

// Answers an HTTP request with one call of a gRPC service. Thread-safe.
class Gateway {
 public:
  Gateway(std::shared_ptr<grpc::Channel> services, std::vector<Endpoint> endpoints,
          const Options& options);

  // On failure, the caller sets the response.
  Status Answer(Exchange& exchange);

 private:
  Status Forward(const Endpoint& endpoint, std::string name, Exchange& exchange);
  StatusOr<std::string> AuthorizationOf(const Exchange& exchange) const;

  std::shared_ptr<grpc::Channel> services_;
  std::vector<Endpoint> endpoints_;
  bool needs_token_;
  int64_t most_body_bytes_;
  BodyBudget budget_;
};

}  // namespace bocage::console
