#include "console/transcoding.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <google/protobuf/util/json_util.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <span>
#include <utility>
#include <vector>

#include "http/message.h"
#include "rpc/errors.h"
#include "rpc/names.h"

namespace bocage::console {
namespace {

using google::protobuf::FieldDescriptor;
using nlohmann::json;
using Arguments = std::multimap<std::string, std::string>;

std::pair<std::string, std::string> SplitAtEquals(absl::string_view text) {
  return absl::StrSplit(text, absl::MaxSplits('=', 1));
}

std::string FormDecode(std::string text) {
  std::ranges::replace(text, '+', ' ');
  return http::PercentDecode(text);
}

Arguments ParseQuery(std::string_view query) {
  Arguments arguments;
  for (const auto argument : absl::StrSplit(std::string(query), '&', absl::SkipEmpty())) {
    const auto [name, value] = SplitAtEquals(argument);
    arguments.emplace(FormDecode(name), FormDecode(value));
  }
  return arguments;
}

Status UnknownParameter(const Endpoint& endpoint, const std::string& name) {
  std::vector<std::string_view> known(endpoint.parameters.size());
  std::ranges::transform(endpoint.parameters, known.begin(), &Parameter::name);
  if (known.empty()) known.emplace_back(endpoint.route.takes_json() ? "a JSON body" : "none");
  return Error(Code::kInvalidArgument, "there is no parameter '{}'; this call takes {}", name,
               fmt::join(known, ", "));
}

// Puts a value where the request's JSON form has it. Protobuf reads numbers from strings too.
Status SetJsonValue(const Parameter& parameter, const std::string& value, json& request) {
  const FieldDescriptor& field = *parameter.field.back();
  const bool is_switch = field.message_type() != nullptr && !field.is_map();
  if (is_switch || field.type() == FieldDescriptor::TYPE_BOOL) {
    if (value == "false") return OkStatus();
    if (value != "true") return Error(Code::kInvalidArgument, "it must be true or false");
  }
  if (!rpc::IsText(value)) return Error(Code::kInvalidArgument, "it must be UTF-8");
  json* place = &request;
  for (const FieldDescriptor* step : parameter.field) {
    place = &(*place)[step->json_name()];
    if (step != &field && step->is_repeated()) place = &(*place)[0];
  }
  if (field.is_map()) {
    if (value.find('=') == std::string::npos) {
      return Error(Code::kInvalidArgument, "it must have the form KEY=VALUE");
    }
    const auto [key, entry] = SplitAtEquals(value);
    (*place)[key] = entry;
  } else if (field.is_repeated()) {
    place->push_back(value);
  } else if (place->is_null()) {
    *place = is_switch ? json::object() : json(value);
  } else {
    return Error(Code::kInvalidArgument, "it may be given only once");
  }
  return OkStatus();
}

Status FromJson(const std::string& text, std::string_view source, Message& message) {
  constexpr size_t kMaxQuoted = 300;
  google::protobuf::util::JsonParseOptions options;
  options.case_insensitive_enum_parsing = true;
  const auto parsed = google::protobuf::util::JsonStringToMessage(text, &message, options);
  if (parsed.ok()) return OkStatus();
  const std::string cause = std::string(parsed.message()).substr(0, kMaxQuoted);
  return Error(Code::kInvalidArgument, "in {}: {}", source,
               std::string(absl::StripAsciiWhitespace(absl::StripPrefix(cause, ":"))));
}

Status SetString(const FieldPath& path, std::string value, Message& root) {
  Message* message = &root;
  for (const FieldDescriptor* step : std::span(path).first(path.size() - 1)) {
    const google::protobuf::Reflection& fields = *message->GetReflection();
    if (step->is_repeated() && fields.FieldSize(*message, step) == 0) {
      fields.AddMessage(message, step);
    }
    message = step->is_repeated() ? fields.MutableRepeatedMessage(message, step, 0)
                                  : fields.MutableMessage(message, step);
  }
  const google::protobuf::Reflection& fields = *message->GetReflection();
  if (const auto* choice = path.back()->containing_oneof()) {
    if (const FieldDescriptor* rival = fields.GetOneofFieldDescriptor(*message, choice)) {
      return Error(Code::kInvalidArgument, "give a body or {}, not both", rival->json_name());
    }
  }
  fields.SetString(message, path.back(), std::move(value));
  return OkStatus();
}

}  // namespace

std::unique_ptr<Message> NewMessage(const google::protobuf::Descriptor& type) {
  return std::unique_ptr<Message>(
      google::protobuf::MessageFactory::generated_factory()->GetPrototype(&type)->New());
}

Status SetParameters(const Endpoint& endpoint, std::string_view query, Message& request) {
  Arguments arguments = ParseQuery(query);
  for (const auto& fallback : ParseQuery(endpoint.route.defaults)) {
    if (!arguments.contains(fallback.first)) arguments.insert(fallback);
  }
  json form = json::object();
  for (const auto& [name, value] : arguments) {
    const auto parameter = std::ranges::find(endpoint.parameters, name, &Parameter::name);
    if (parameter == endpoint.parameters.end()) return UnknownParameter(endpoint, name);
    if (const Status placed = SetJsonValue(*parameter, value, form); !placed.ok()) {
      return WithContext("in the parameter " + name, placed);
    }
  }
  return FromJson(form.dump(), "the parameters", request);
}

Status SetBody(const Endpoint& endpoint, std::string body, Message& request) {
  if (body.empty()) return OkStatus();
  if (endpoint.route.takes_json()) return FromJson(body, "the JSON body", request);
  if (!endpoint.body.empty()) return SetString(endpoint.body, std::move(body), request);
  // Many clients send this with every POST.
  if (absl::StripAsciiWhitespace(body) == "{}") return OkStatus();
  return Error(Code::kInvalidArgument, "this call takes no body");
}

Status SetName(const Endpoint& endpoint, std::string name, Message& request) {
  if (!rpc::IsText(name)) return Error(Code::kInvalidArgument, "the path must be UTF-8");
  return endpoint.name.empty() ? OkStatus() : SetString(endpoint.name, std::move(name), request);
}

StatusOr<std::string> ToJson(const Message& message) {
  google::protobuf::util::JsonPrintOptions options;
#if GOOGLE_PROTOBUF_VERSION >= 5026000
  options.always_print_fields_with_no_presence = true;
#else
  options.always_print_primitive_fields = true;
#endif
  std::string text;
  const auto printed = google::protobuf::util::MessageToJsonString(message, &text, options);
  if (!printed.ok()) return Error(Code::kInternal, "{}", printed.ToString());
  return text + '\n';
}

StatusOr<std::string> ResultOf(const Endpoint& endpoint, const Message& response) {
  if (endpoint.result.empty()) return ToJson(response);
  const FieldDescriptor* field = endpoint.result.front();
  if (!field->is_repeated()) return response.GetReflection()->GetString(response, field);
  const Message& item = response.GetReflection()->GetRepeatedMessage(response, field, 0);
  const FieldDescriptor* error = item.GetDescriptor()->FindFieldByName("error");
  RETURN_IF_ERROR(rpc::FromProto(
      dynamic_cast<const v1::Error&>(item.GetReflection()->GetMessage(item, error))));
  return ToJson(item);
}

}  // namespace bocage::console
