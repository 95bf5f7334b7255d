#include "http/message.h"

#include <absl/strings/ascii.h>
#include <absl/strings/cord.h>
#include <absl/strings/match.h>

#include <array>
#include <boost/algorithm/hex.hpp>
#include <iterator>
#include <nlohmann/json.hpp>

#include "rpc/names.h"

namespace bocage::http {
namespace {

constexpr const char* kHttpStatusKey = "bocage/http-status";

// As in google/rpc/code.proto.
int HttpStatusOf(const Status& status) {
  if (const auto exact = status.GetPayload(kHttpStatusKey)) return std::stoi(std::string(*exact));
  constexpr std::array kByCode = {200, 499, 500, 400, 504, 404, 409, 403, 429,
                                  400, 409, 400, 501, 500, 503, 500, 401};
  return kByCode.at(static_cast<size_t>(status.code()));
}

}  // namespace

std::string Request::Header(const char* name) const {
  for (const auto& [key, value] : headers) {
    if (absl::EqualsIgnoreCase(key, name)) return value;
  }
  return "";
}

Response Content(std::string_view media_type, std::string body) {
  return {.headers = {{"Content-Type", std::string(media_type)}}, .body = std::move(body)};
}

std::string PercentDecode(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '%' && i + 2 < text.size() && absl::ascii_isxdigit(text[i + 1]) &&
        absl::ascii_isxdigit(text[i + 2])) {
      boost::algorithm::unhex(text.substr(i + 1, 2), std::back_inserter(decoded));
      i += 2;
    } else {
      decoded += text[i];
    }
  }
  return decoded;
}

Status WithHttpStatus(int http_status, Status status) {
  status.SetPayload(kHttpStatusKey, absl::Cord(std::to_string(http_status)));
  return status;
}

Response ErrorResponse(const Status& status) {
  using Json = nlohmann::ordered_json;
  const Json info = {
      {"@type", rpc::kErrorInfoType}, {"reason", ReasonOf(status)}, {"domain", rpc::kErrorDomain}};
  const Json error = {{"code", HttpStatusOf(status)},
                      {"status", absl::StatusCodeToString(status.code())},
                      {"message", MessageOf(status)},
                      {"details", Json::array({info})}};
  Response response =
      Content("application/json",
              Json{{"error", error}}.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n');
  response.status = HttpStatusOf(status);
  if (absl::IsUnauthenticated(status)) response.headers.emplace_back("WWW-Authenticate", "Bearer");
  if (Is(status, reason::kOverloaded)) response.headers.emplace_back("Retry-After", "1");
  return response;
}

}  // namespace bocage::http
