#include "coordinator/services/match_conversions.h"

#include <absl/strings/escaping.h>

#include <array>

#include "coordinator/services/conversions.h"
#include "engine/limits.h"

namespace bocage::coordinator {
namespace {

// The API's relations and changes are the engine's, in the same order, after an unspecified one.
static_assert(v1::Relation_MAX == static_cast<int>(Relation::kShot) + 1);
static_assert(v1::Change_MAX == kChangeCount);

template <typename Message>
void SetRelation(Relation relation, Changes changes, Message& message) {
  message.set_relation(static_cast<v1::Relation>(static_cast<int>(relation) + 1));
  for (int change = 0; change < kChangeCount; ++change) {
    if (changes.Has(static_cast<Change>(change)))
      message.add_changes(static_cast<v1::Change>(change + 1));
  }
}

void SetPoint(Position position, v1::Point* point) {
  point->set_x(static_cast<float>(position.real()));
  point->set_y(static_cast<float>(position.imag()));
}

void SetPlacement(const engine::Match::Placement& placement, bool with_points, v1::Match& match) {
  if (placement.transform) {
    v1::Transform& transform = *match.mutable_transform();
    transform.set_stretch(placement.transform->stretch);
    transform.set_mirrored(placement.transform->mirrored);
    transform.set_rotation(placement.transform->rotation);
    transform.set_scale(placement.transform->scale);
    transform.set_shift_x(placement.transform->shift_x);
    transform.set_shift_y(placement.transform->shift_y);
  }
  *match.mutable_region() = ToProto(placement.region);
  *match.mutable_query_region() = ToProto(placement.query_region);
  for (const Position corner : placement.outline) SetPoint(corner, match.add_outline());
  for (const Position corner : placement.query_outline) SetPoint(corner, match.add_query_outline());
  if (!with_points) return;
  for (const auto& [stored, query] : placement.points) {
    v1::PointPair& pair = *match.add_points();
    SetPoint(stored, pair.mutable_stored());
    SetPoint(query, pair.mutable_query());
  }
}

Status ParseDismissedFile(const std::string& field, const v1::Dismissal::File& file,
                          engine::DismissalRecord::File* parsed) {
  if (file.id().empty() || file.id().size() > engine::kMaxIdBytes) {
    return Error(Code::kInvalidArgument, "{}.id must have 1 to {} bytes", field,
                 engine::kMaxIdBytes);
  }
  parsed->set_id(file.id());
  if (file.file_sha256().empty()) return OkStatus();
  ASSIGN_OR_RETURN(*parsed->mutable_digest(),
                   ParseSha256(field + ".file_sha256", file.file_sha256()));
  return OkStatus();
}

void SetDismissedFile(const engine::DismissalRecord::File& file, v1::Dismissal::File* message) {
  message->set_id(file.id());
  message->set_file_sha256(absl::BytesToHexString(file.digest()));
}

}  // namespace

StatusOr<Relation> ParseWidest(std::string_view field, v1::Relation widest) {
  if (!v1::Relation_IsValid(widest))
    return Error(Code::kInvalidArgument, "{} is not a relation", field);
  if (widest == v1::RELATION_UNSPECIFIED) return Relation::kDuplicate;
  return static_cast<Relation>(widest - 1);
}

StatusOr<engine::DismissalRecord> ParseDismissal(std::string_view field,
                                                 const v1::Dismissal& pair) {
  engine::DismissalRecord parsed;
  RETURN_IF_ERROR(
      ParseDismissedFile(fmt::format("{}.first", field), pair.first(), parsed.mutable_first()));
  RETURN_IF_ERROR(
      ParseDismissedFile(fmt::format("{}.second", field), pair.second(), parsed.mutable_second()));
  return parsed;
}

v1::Match ToProto(const engine::Match& match, bool with_points) {
  constexpr std::array kKinds = {v1::KINSHIP_IDENTICAL, v1::KINSHIP_COPY, v1::KINSHIP_SAME,
                                 v1::KINSHIP_SIMILAR, v1::KINSHIP_UNSPECIFIED};
  v1::Match message;
  *message.mutable_image() = ToProto(match.image);
  message.set_score(match.score);
  message.set_kinship(kKinds[static_cast<int>(match.kind)]);
  if (match.placement) SetPlacement(*match.placement, with_points, message);
  if (match.duplication) {
    v1::Duplication& duplication = *message.mutable_duplication();
    SetRelation(match.duplication->relation, match.duplication->changes, duplication);
    duplication.set_query_is_better(match.duplication->query_is_better);
  }
  return message;
}

v1::DuplicateGroup ToProto(const std::vector<engine::Duplicate>& group) {
  v1::DuplicateGroup message;
  for (const engine::Duplicate& duplicate : group) {
    v1::DuplicateGroup::Member& member = *message.add_members();
    *member.mutable_image() = ToProto(duplicate.image);
    member.set_identical_to(duplicate.identical_to);
    if (&duplicate != &group.front()) SetRelation(duplicate.relation, duplicate.changes, member);
  }
  return message;
}

v1::Dismissal ToProto(const engine::DismissalRecord& pair) {
  v1::Dismissal message;
  SetDismissedFile(pair.first(), message.mutable_first());
  SetDismissedFile(pair.second(), message.mutable_second());
  return message;
}

}  // namespace bocage::coordinator
