#include "core/learning/model.h"

#include <algorithm>
#include <array>
#include <optional>

#include "core/base/digest.h"
#include "core/learning/learner.h"
#include "core/learning/object_detector.h"

namespace bocage {
namespace {

using Magic = std::array<char, 8>;
constexpr Magic kMagic = {'B', 'O', 'C', 'A', 'G', 'E', '\r', '\n'};
constexpr uint32_t kTaggedVersion = 3;
constexpr size_t kDigestSize = 32;

// Versions 1 and 2 have no tags. The version and one byte say which parts follow, all of version 1.
// A model of just these parts is still written so, or its fingerprint would change.
struct FixedLayout {
  uint32_t version;
  uint8_t kind;
  std::vector<std::string_view> tags;
};

std::vector<FixedLayout> FixedLayouts() {
  return {{1, 1, {"paper"}},
          {1, 2, {"anchored"}},
          {2, 1, {"paper", "detector"}},
          {2, 2, {"anchored", "detector"}}};
}

std::optional<FixedLayout> FixedLayoutOf(const Model& model) {
  const auto is_part = [](std::string_view tag, const PartPointer& part) {
    return part->tag() == tag && part->version() == 1;
  };
  for (const FixedLayout& layout : FixedLayouts()) {
    if (std::ranges::equal(layout.tags, model.parts, is_part)) return layout;
  }
  return std::nullopt;
}

void ReadFixedParts(ByteReader& reader, uint32_t version, Model& model) {
  const auto kind = reader.Get<uint8_t>();
  for (const FixedLayout& layout : FixedLayouts()) {
    if (layout.version != version || layout.kind != kind) continue;
    for (const std::string_view tag : layout.tags) {
      model.parts.push_back(
          FindLearner(tag)->read_part(reader, 1, static_cast<int>(model.labels.size())));
    }
  }
}

Status ReadTaggedParts(ByteReader& reader, Model& model) {
  for (uint32_t left = reader.GetCount(1); left > 0; --left) {
    const std::string_view tag = reader.GetString();
    const auto version = reader.Get<uint32_t>();
    ByteReader content(reader.GetString());
    const auto is_plain = [](char c) { return c > ' ' && c <= '~'; };
    if (!reader.Require(version > 0 && std::ranges::all_of(tag, is_plain))) break;
    const Learner* learner = FindLearner(tag);
    if (learner == nullptr || version > learner->part_version) {
      return Error(Code::kFailedPrecondition,
                   "the model has a part '{:.64}' of version {}, which this Bocage cannot read; "
                   "upgrade Bocage",
                   tag, version);
    }
    model.parts.push_back(
        learner->read_part(content, version, static_cast<int>(model.labels.size())));
    RETURN_IF_ERROR(content.Finish("model"));
  }
  return OkStatus();
}

}  // namespace

std::string_view Model::backbone() const {
  for (const PartPointer& part : parts) {
    if (!part->backbone().empty()) return part->backbone();
  }
  return {};
}

void Model::Write(ByteWriter& writer) const {
  const std::optional<FixedLayout> fixed = FixedLayoutOf(*this);
  writer.Put(kMagic, fixed ? fixed->version : kTaggedVersion, static_cast<uint32_t>(labels.size()));
  for (const std::string& label : labels) writer.PutString(label);
  fixed ? writer.Put(fixed->kind) : writer.Put(static_cast<uint32_t>(parts.size()));
  for (const PartPointer& part : parts) {
    if (!fixed) {
      writer.PutString(part->tag());
      writer.Put(part->version(), static_cast<uint32_t>(ByteWriter::SizeOf(*part)));
    }
    part->Write(writer);
  }
}

std::string Model::Serialize() const {
  ByteWriter writer;
  writer.Reserve(ByteWriter::SizeOf(*this) + kDigestSize);
  Write(writer);
  std::string bytes = std::move(writer).Take();
  bytes += Digest(bytes);
  return bytes;
}

StatusOr<Model> Model::Parse(std::string_view bytes) {
  ByteReader reader(bytes);
  if (reader.Get<Magic>() != kMagic) return Error(Code::kDataLoss, "this is not a Bocage model");
  const auto version = reader.Get<uint32_t>();
  if (version > kTaggedVersion) {
    return Error(Code::kFailedPrecondition,
                 "the model has format version {}, and this Bocage reads up to version {}; "
                 "upgrade Bocage",
                 version, kTaggedVersion);
  }
  reader.Require(bytes.size() > kDigestSize &&
                 bytes.ends_with(Digest(bytes.substr(0, bytes.size() - kDigestSize))));
  Model model;
  const uint32_t class_count = reader.GetCount(sizeof(uint32_t));
  if (reader.Require(class_count >= 1 && class_count <= kMaxClasses)) {
    for (uint32_t i = 0; i < class_count; ++i) model.labels.emplace_back(reader.GetString());
    if (version == kTaggedVersion) {
      RETURN_IF_ERROR(ReadTaggedParts(reader, model));
    } else {
      ReadFixedParts(reader, version, model);
    }
  }
  reader.Require(model.Find<Forest>() != nullptr ? class_count >= 2
                                                 : model.Find<ObjectDetector>() != nullptr);
  reader.Get<std::array<char, kDigestSize>>();
  RETURN_IF_ERROR(reader.Finish("model"));
  return model;
}

}  // namespace bocage
