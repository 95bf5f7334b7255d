#pragma once

#include <google/protobuf/descriptor.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "console/routes.h"
#include "core/base/status.h"

namespace bocage::console {

using FieldPath = std::vector<const google::protobuf::FieldDescriptor*>;

// A query parameter. A message with no fields is `true` or `false`, and a map's entry `KEY=VALUE`.
struct Parameter {
  std::string name;
  FieldPath field;
};

// A route, with its names looked up.
struct Endpoint {
  // One for each route.
  static StatusOr<std::vector<Endpoint>> All(const google::protobuf::DescriptorPool& pool);

  // The name of the resource that `path` means, if it has this route's form.
  std::optional<std::string> Match(std::string_view path) const;

  Route route;
  const google::protobuf::MethodDescriptor* method = nullptr;
  // Each is empty if the route has none.
  FieldPath name;
  FieldPath body;
  FieldPath result;
  std::vector<Parameter> parameters;
};

}  // namespace bocage::console
