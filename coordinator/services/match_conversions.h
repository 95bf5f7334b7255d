// Between the messages of search.proto and the engine's values. Parsing fails with
// INVALID_ARGUMENT, naming the part of `field` that is wrong.
#pragma once

#include <string_view>
#include <vector>

#include "bocage/v1/search.pb.h"
#include "engine/search/dismissals.h"
#include "engine/search/duplicates.h"
#include "engine/search/query.h"

namespace bocage::coordinator {

StatusOr<Relation> ParseWidest(std::string_view field, v1::Relation widest);
StatusOr<engine::DismissalRecord> ParseDismissal(std::string_view field, const v1::Dismissal& pair);

v1::Match ToProto(const engine::Match& match, bool with_points);
v1::DuplicateGroup ToProto(const std::vector<engine::Duplicate>& group);
v1::Dismissal ToProto(const engine::DismissalRecord& pair);

}  // namespace bocage::coordinator
