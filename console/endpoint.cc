#include "console/endpoint.h"

#include <absl/strings/str_split.h>

#include <algorithm>
#include <utility>

namespace bocage::console {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;

StatusOr<FieldPath> FindField(const Descriptor* message, std::string_view dotted) {
  FieldPath path;
  for (const auto name : absl::StrSplit(std::string(dotted), '.', absl::SkipEmpty())) {
    const FieldDescriptor* field =
        message == nullptr ? nullptr : message->FindFieldByName(std::string(name));
    if (field == nullptr) return Error(Code::kInternal, "a route names no field: {}", dotted);
    path.push_back(field);
    message = field->message_type();
  }
  return path;
}

// Each field of `message` that the path and the body leave open.
void AddParameters(const Descriptor& message, const Parameter& parent,
                   const std::vector<FieldPath>& flattened, Endpoint& endpoint) {
  for (int i = 0; i < message.field_count(); ++i) {
    const FieldDescriptor* field = message.field(i);
    Parameter parameter{parent.name + std::string(field->json_name()), parent.field};
    parameter.field.push_back(field);
    if (parameter.field == endpoint.name || parameter.field == endpoint.body) continue;
    const Descriptor* inner = field->message_type();
    if (inner == nullptr || inner->field_count() == 0 || field->is_map()) {
      endpoint.parameters.push_back(std::move(parameter));
    } else if (std::ranges::count(flattened, parameter.field) > 0) {
      AddParameters(*inner, {parent.name, parameter.field}, flattened, endpoint);
    } else if (!field->is_repeated()) {
      AddParameters(*inner, {parameter.name + '.', parameter.field}, flattened, endpoint);
    }
  }
}

StatusOr<Endpoint> Resolve(const Route& route, const google::protobuf::DescriptorPool& pool) {
  Endpoint endpoint{route, pool.FindMethodByName(fmt::format("bocage.v1.{}", route.method))};
  if (endpoint.method == nullptr) {
    return Error(Code::kInternal, "a route names no method: {}", route.method);
  }
  const Descriptor* request = endpoint.method->input_type();
  for (const char* name : {"name", "parent", "collection"}) {
    if (const FieldDescriptor* field = request->FindFieldByName(name)) endpoint.name = {field};
  }
  ASSIGN_OR_RETURN(endpoint.result, FindField(endpoint.method->output_type(), route.result));
  if (route.takes_json()) return endpoint;
  ASSIGN_OR_RETURN(endpoint.body, FindField(request, route.body));
  std::vector<FieldPath> flattened;
  for (const std::string_view name : route.flattened) {
    ASSIGN_OR_RETURN(flattened.emplace_back(), FindField(request, name));
  }
  AddParameters(*request, {}, flattened, endpoint);
  return endpoint;
}

}  // namespace

StatusOr<std::vector<Endpoint>> Endpoint::All(const google::protobuf::DescriptorPool& pool) {
  std::vector<Endpoint> endpoints;
  for (const Route& route : Routes()) {
    ASSIGN_OR_RETURN(endpoints.emplace_back(), Resolve(route, pool));
  }
  return endpoints;
}

std::optional<std::string> Endpoint::Match(std::string_view path) const {
  std::string_view form = route.path;
  size_t matched = 0;
  for (size_t open = 0; (open = form.find('{')) != std::string_view::npos;) {
    if (!path.substr(matched).starts_with(form.substr(0, open))) return std::nullopt;
    matched = std::min(path.find_first_of("/:", matched + open), path.size());
    form.remove_prefix(form.find('}') + 1);
  }
  if (path.substr(matched) != form) return std::nullopt;
  constexpr size_t kVersionLength = std::string_view("/v1/").size();
  return matched == 0 ? "" : std::string(path.substr(kVersionLength, matched - kVersionLength));
}

}  // namespace bocage::console
