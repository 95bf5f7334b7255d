// write_openapi DESCRIPTOR_SET prints the OpenAPI file, from the routes and the protos' comments.

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <google/protobuf/descriptor.pb.h>

#include <fstream>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "console/endpoint.h"

namespace bocage::console {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::EnumDescriptor;
using google::protobuf::FieldDescriptor;
using Json = nlohmann::ordered_json;

template <typename Declaration>
std::string CommentOf(const Declaration& declaration) {
  google::protobuf::SourceLocation location;
  declaration.GetSourceLocation(&location);
  return absl::StrJoin(
      absl::StrSplit(location.leading_comments, absl::ByAnyChar(" \n"), absl::SkipEmpty()), " ");
}

Json ScalarSchema(const FieldDescriptor& field) {
  const std::string format(field.cpp_type_name());
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_BOOL:
      return {{"type", "boolean"}};
    case FieldDescriptor::CPPTYPE_INT32:
    case FieldDescriptor::CPPTYPE_UINT32:
      return {{"type", "integer"}, {"format", format}};
    case FieldDescriptor::CPPTYPE_FLOAT:
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return {{"type", "number"}, {"format", format}};
    case FieldDescriptor::CPPTYPE_INT64:
    case FieldDescriptor::CPPTYPE_UINT64:
      return {{"type", "string"}, {"format", format}};
    default:
      if (field.type() != FieldDescriptor::TYPE_BYTES) return {{"type", "string"}};
      return {{"type", "string"}, {"contentEncoding", "base64"}};
  }
}

Json Content(std::string_view media_type, const Json& schema) {
  return {{media_type, {{"schema", schema}}}};
}

Json FileContent(std::string_view media_type) {
  return Content(media_type, {{"type", "string"}, {"format", "binary"}});
}

Json ReferenceTo(const std::string& name) { return {{"$ref", "#/components/schemas/" + name}}; }

class OpenApi {
 public:
  void Add(const Endpoint& endpoint) {
    const Route& route = endpoint.route;
    Json& operation = paths_[route.path][absl::AsciiStrToLower(std::string(route.verb))];
    operation["operationId"] = route.operation.empty() ? endpoint.method->name() : route.operation;
    operation["tags"] = Json::array({endpoint.method->service()->name()});
    operation["description"] = route.summary.empty() ? CommentOf(*endpoint.method) : route.summary;
    operation["parameters"] = ParametersOf(endpoint);
    if (route.takes_json()) {
      operation["requestBody"] = {
          {"description", fmt::format("The path sets `{}`.", endpoint.name.front()->name())},
          {"content", Content("application/json", Refer(*endpoint.method->input_type()))}};
    } else if (!endpoint.body.empty()) {
      operation["requestBody"] = {{"description", CommentOf(*endpoint.body.back())},
                                  {"content", FileContent("application/octet-stream")}};
    }
    operation["responses"] = {{"200", SuccessOf(endpoint)},
                              {"default", {{"$ref", "#/components/responses/Failure"}}}};
  }

  Json Document() const {
    Json document = Json::parse(R"({
      "openapi": "3.1.0",
      "info": {"title": "Bocage", "version": "v1",
               "description": "Recognises objects, and finds similar images and copies."},
      "servers": [{"url": "/"}],
      "security": [{}, {"token": []}],
      "paths": {},
      "components": {
        "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        "responses": {"Failure": {"description": "The call failed.", "content": {
          "application/json": {"schema": {"$ref": "#/components/schemas/Failure"}}}}},
        "schemas": {"Failure": {"type": "object", "required": ["error"], "properties": {
          "error": {"type": "object", "required": ["code", "status", "message", "details"], "properties": {
            "code": {"type": "integer", "description": "The HTTP status."},
            "status": {"type": "string", "description": "The name of a gRPC status code."},
            "message": {"type": "string", "description": "The cause, fit to show to a user."},
            "details": {"type": "array", "description": "One google.rpc.ErrorInfo.", "items": {
              "type": "object", "required": ["@type", "reason", "domain"], "properties": {
                "@type": {"type": "string"},
                "reason": {"type": "string", "description": "The cause, for programs to read."},
                "domain": {"type": "string", "description": "Always `bocage`."}}}}
          }}}}}}})");
    document["paths"] = paths_;
    for (const auto& [name, schema] : schemas_) document["components"]["schemas"][name] = schema;
    return document;
  }

 private:
  Json ParametersOf(const Endpoint& endpoint) {
    Json parameters = Json::array();
    for (const auto part : absl::StrSplit(std::string(endpoint.route.path), '{')) {
      if (part.find('}') == absl::string_view::npos) continue;
      parameters.push_back({{"name", std::string(part.substr(0, part.find('}')))},
                            {"in", "path"},
                            {"required", true},
                            {"schema", {{"type", "string"}}}});
    }
    for (const auto& [name, path] : endpoint.parameters) {
      const FieldDescriptor& field = *path.back();
      std::string description = CommentOf(field);
      Json schema = {{"type", "boolean"}};
      if (field.is_map()) {
        description += " Each is `KEY=VALUE`.";
        schema = {{"type", "array"}, {"items", {{"type", "string"}}}};
      } else if (field.message_type() == nullptr) {
        schema = SchemaOf(field);
      }
      parameters.push_back(
          {{"name", name}, {"in", "query"}, {"description", description}, {"schema", schema}});
    }
    return parameters;
  }

  Json SuccessOf(const Endpoint& endpoint) {
    if (!endpoint.route.media_type.empty()) {
      return {{"description", "The file."}, {"content", FileContent(endpoint.route.media_type)}};
    }
    const Descriptor& type = endpoint.result.empty() ? *endpoint.method->output_type()
                                                     : *endpoint.result.back()->message_type();
    if (endpoint.method->server_streaming()) {
      return {{"description", "One of these a line. If the call fails, the last is a Failure."},
              {"content", Content("application/x-ndjson", Refer(type))}};
    }
    return {{"description", CommentOf(type)},
            {"content", Content("application/json", Refer(type))}};
  }

  Json SchemaOf(const FieldDescriptor& field) {
    if (field.is_map()) {
      return {{"type", "object"},
              {"additionalProperties", SchemaOf(*field.message_type()->map_value())}};
    }
    Json item = ScalarSchema(field);
    if (field.message_type() != nullptr) item = Refer(*field.message_type());
    if (field.enum_type() != nullptr) item = Refer(*field.enum_type());
    return field.is_repeated() ? Json{{"type", "array"}, {"items", item}} : item;
  }

  Json Define(const Descriptor& message) {
    Json properties = Json::object();
    for (int i = 0; i < message.field_count(); ++i) {
      const FieldDescriptor& field = *message.field(i);
      properties[field.json_name()] = SchemaOf(field);
      properties[field.json_name()]["description"] = CommentOf(field);
    }
    return {{"type", "object"}, {"description", CommentOf(message)}, {"properties", properties}};
  }

  static Json Define(const EnumDescriptor& enumeration) {
    std::string description = CommentOf(enumeration) + '\n';
    Json names = Json::array();
    for (int i = 0; i < enumeration.value_count(); ++i) {
      const auto& value = *enumeration.value(i);
      names.push_back(value.name());
      description += fmt::format("\n- `{}`: {}", value.name(), CommentOf(value));
    }
    return {{"type", "string"}, {"description", description}, {"enum", names}};
  }

  template <typename Type>
  Json Refer(const Type& type) {
    const std::string name(type.full_name().substr(type.file()->package().size() + 1));
    if (schemas_.try_emplace(name).second) schemas_[name] = Define(type);
    return ReferenceTo(name);
  }

  Json paths_;
  std::map<std::string, Json> schemas_;
};

Status PrintOpenApi(const std::string& path) {
  google::protobuf::FileDescriptorSet files;
  if (std::ifstream input(path, std::ios::binary); !files.ParseFromIstream(&input)) {
    return Error(Code::kInvalidArgument, "'{}' is not a set of descriptors", path);
  }
  google::protobuf::DescriptorPool pool;
  for (const auto& file : files.file()) pool.BuildFile(file);
  ASSIGN_OR_RETURN(const std::vector<Endpoint> endpoints, Endpoint::All(pool));
  OpenApi api;
  for (const Endpoint& endpoint : endpoints) api.Add(endpoint);
  std::cout << api.Document().dump(2) << '\n';
  return OkStatus();
}

}  // namespace
}  // namespace bocage::console

int main(int argc, char** argv) {
  const bocage::Status status =
      bocage::Guarded([&] { return bocage::console::PrintOpenApi(argc > 1 ? argv[1] : ""); });
  if (!status.ok()) std::cerr << status << '\n';
  return status.ok() ? 0 : 1;
}
