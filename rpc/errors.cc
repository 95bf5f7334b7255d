#include "rpc/errors.h"

#include <absl/strings/escaping.h>
#include <google/protobuf/unknown_field_set.h>

#include <string>

#include "rpc/names.h"

// Debian packages no google/rpc/*.proto, so these messages are read and written by field number:
//   Status {1: code, 2: message, 3: details}, Any {1: type_url, 2: value},
//   ErrorInfo {1: reason, 2: domain}.
namespace bocage::rpc {
namespace {

using google::protobuf::UnknownField;
using google::protobuf::UnknownFieldSet;

std::string EncodeField(int number, const std::string& value) {
  UnknownFieldSet fields;
  fields.AddLengthDelimited(number, value);
  std::string bytes;
  fields.SerializeToString(&bytes);
  return bytes;
}

// The first string or message field of this number, or "".
std::string DecodeField(int number, const std::string& bytes) {
  UnknownFieldSet fields;
  fields.ParseFromString(bytes);
  for (int i = 0; i < fields.field_count(); ++i) {
    const UnknownField& field = fields.field(i);
    if (field.number() == number && field.type() == UnknownField::TYPE_LENGTH_DELIMITED)
      return std::string(field.length_delimited());
  }
  return "";
}

}  // namespace

v1::Error ToProto(const Status& status) {
  // gRPC allows 8 KB of trailers, which hold the message twice, once percent-encoded.
  constexpr size_t kMaxMessageSize = 1500;
  std::string message = MessageOf(status);
  if (!IsText(message)) message = absl::CHexEscape(message);
  if (message.size() > kMaxMessageSize) message.resize(kMaxMessageSize);
  while (!IsText(message)) message.pop_back();
  v1::Error error;
  error.set_code(status.raw_code());
  error.set_message(message);
  error.set_reason(ReasonOf(status));
  return error;
}

Status FromProto(const v1::Error& error) {
  return WithReason({static_cast<Code>(error.code()), error.message()}, error.reason());
}

grpc::Status ToGrpc(const Status& status) {
  if (status.ok()) return grpc::Status::OK;
  v1::Error error = ToProto(status);
  const std::string info = EncodeField(1, error.reason()) + EncodeField(2, kErrorDomain);
  error.clear_reason();  // What is left has the fields of google.rpc.Status.
  return {static_cast<grpc::StatusCode>(error.code()), error.message(),
          error.SerializeAsString() +
              EncodeField(3, EncodeField(1, kErrorInfoType) + EncodeField(2, info))};
}

Status FromGrpc(const grpc::Status& status) {
  const std::string detail = DecodeField(3, status.error_details());
  const std::string info = DecodeField(2, detail);
  const bool is_ours =
      DecodeField(1, detail) == kErrorInfoType && DecodeField(2, info) == kErrorDomain;
  return WithReason({static_cast<Code>(status.error_code()), status.error_message()},
                    is_ours ? DecodeField(1, info) : "");
}

}  // namespace bocage::rpc
