#include "console/body.h"

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>

#include "console/errors.h"
#include "console/http_server.h"

namespace bocage::console {
namespace {

// Zero for a chunked body.
StatusOr<int64_t> StatedLength(const httplib::Request& request) {
  const size_t lengths = request.get_header_value_count("Content-Length");
  if (lengths + request.get_header_value_count("Transfer-Encoding") == 1) {
    if (absl::EqualsIgnoreCase(request.get_header_value("Transfer-Encoding"), "chunked")) return 0;
    int64_t length = 0;
    if (absl::SimpleAtoi(request.get_header_value("Content-Length"), &length) && length >= 0) {
      return length;
    }
  }
  return Error(Code::kInvalidArgument, "a body must have one Content-Length, or else be chunked");
}

}  // namespace

Status Body::Read(Exchange& exchange, int64_t most_bytes) {
  if (exchange.request().is_multipart_form_data()) {
    return WithHttpStatus(415, Error(Code::kInvalidArgument,
                                     "send the file itself as the body, not a form; with curl, "
                                     "use --data-binary @FILE"));
  }
  ASSIGN_OR_RETURN(const int64_t length, StatedLength(exchange.request()));
  RETURN_IF_ERROR(CheckRoom(length, most_bytes));
  // Bytes are charged as they come, so that a client cannot hold the budget with promises.
  Status room;
  const bool whole = exchange.ReadBody([&](std::string_view piece) {
    room = CheckRoom(std::ssize(piece), most_bytes);
    if (!room.ok()) return false;
    budget_ -= std::ssize(piece);
    charged_ += std::ssize(piece);
    bytes_ += piece;
    return true;
  });
  if (whole || !room.ok()) return room;
  return Error(Code::kInvalidArgument, "the body is cut short, or not encoded as its headers say");
}

Status Body::CheckRoom(int64_t size, int64_t most_bytes) const {
  if (size > most_bytes - charged_) {
    return WithHttpStatus(
        413, Error(Code::kInvalidArgument, "this body may have at most {} bytes", most_bytes));
  }
  if (size > 0 && size > budget_) {
    return WithRetry(Error(Code::kResourceExhausted, "the server is overloaded; try again later"));
  }
  return OkStatus();
}

}  // namespace bocage::console
