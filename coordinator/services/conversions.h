// Between the API's messages and the engine's values. Parsing fails with INVALID_ARGUMENT, naming
// the part of `field` that is wrong.
#pragma once

#include <string_view>

#include "bocage/v1/images.pb.h"
#include "engine/image.h"
#include "engine/search/signature_measure.h"
#include "rpc/errors.h"

namespace bocage::coordinator {

StatusOr<std::string> ParseSha256(std::string_view field, const std::string& hex);
StatusOr<engine::Filter> ParseFilter(std::string_view field, const v1::Filter& filter);
StatusOr<engine::SignatureMeasure> ParseMeasure(std::string_view field,
                                                const v1::SignatureOptions& options);

v1::Image ToProto(const engine::Image& image);
v1::Region ToProto(const imaging::Region& region);

// Gives a batch's response an item for each answer, or for its error.
template <typename Answer, typename Item>
void AddItems(const std::vector<StatusOr<Answer>>& answers, Item (*convert)(const Answer&),
              google::protobuf::RepeatedPtrField<Item>& items) {
  for (const StatusOr<Answer>& answer : answers) {
    Item& item = *items.Add();
    if (answer.ok()) {
      item = convert(*answer);
    } else {
      *item.mutable_error() = rpc::ToProto(answer.status());
    }
  }
}

}  // namespace bocage::coordinator
