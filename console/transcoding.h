// HTTP's text and bytes to protobuf messages, and back.
#pragma once

#include <google/protobuf/message.h>

#include <memory>
#include <string>
#include <string_view>

#include "console/endpoint.h"
#include "core/base/status.h"

namespace bocage::console {

using google::protobuf::Message;

std::unique_ptr<Message> NewMessage(const google::protobuf::Descriptor& type);

// `query` is the part of a URL after its `?`.
Status SetParameters(const Endpoint& endpoint, std::string_view query, Message& request);
Status SetBody(const Endpoint& endpoint, std::string body, Message& request);
Status SetName(const Endpoint& endpoint, std::string name, Message& request);

// One line, with the fields that have their default values too.
StatusOr<std::string> ToJson(const Message& message);

// What the route gives of a response. If that is one item of a batch, its error is the result.
StatusOr<std::string> ResultOf(const Endpoint& endpoint, const Message& response);

}  // namespace bocage::console
