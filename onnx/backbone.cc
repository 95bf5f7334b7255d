#include "onnx/backbone.h"

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include "core/base/digest.h"
#include "core/base/reason.h"
#include "onnx/graph.h"
#include "onnx/layout.h"
#include "onnx/preprocessing.h"

namespace bocage::onnx {
namespace {

constexpr uint32_t kPackageVersion = 1;

// All of a package but the ONNX file.
struct Manifest {
  void Write(ByteWriter& writer) const {
    writer.Put(kPackageVersion, preprocessing, layout, uint8_t{takes_any_size});
    writer.PutString(input);
    writer.PutString(output);
  }
  static Manifest Read(ByteReader& reader) {
    reader.Require(reader.Get<uint32_t>() == kPackageVersion);
    return {Preprocessing::Read(reader), Layout::Read(reader), reader.Get<uint8_t>() != 0,
            std::string(reader.GetString()), std::string(reader.GetString())};
  }

  StatusOr<FeatureMap> Run(const Session& session, const Picture& picture) const {
    ASSIGN_OR_RETURN(Tensor result, session.Run(input, preprocessing.Apply(picture), output));
    return layout.ToMap(std::move(result), picture.width, picture.height);
  }

  Preprocessing preprocessing;
  Layout layout;
  bool takes_any_size = false;
  std::string input;
  std::string output;
};

class OnnxBackbone final : public Backbone {
 public:
  OnnxBackbone(std::string digest, Manifest manifest, Session session)
      : Backbone(std::move(digest), {manifest.preprocessing.width, manifest.preprocessing.height,
                                     manifest.takes_any_size ? manifest.layout.stride : 0}),
        manifest_(std::move(manifest)),
        session_(std::move(session)) {}

  StatusOr<FeatureMap> Run(const Picture& picture) const override {
    StatusOr<FeatureMap> map = manifest_.Run(session_, picture);
    if (map.ok()) return map;
    return Error(Code::kInternal, "the backbone failed: {}", MessageOf(map.status()));
  }

 private:
  Manifest manifest_;
  Session session_;
};

Status CheckSize(std::string_view model) {
  if (std::ssize(model) <= kMaxModelBytes) return OkStatus();
  return Error(Code::kInvalidArgument, "it is past the limit of {} MB", kMaxModelBytes / 1'000'000);
}

// Takes the first output that holds a map, or else the first vector. Hubs have a name for the
// last layer, which is tried first.
Status ChooseOutput(const Session& session, const GraphFacts& facts, Manifest& manifest) {
  constexpr size_t kMaxOutputsTried = 8;
  std::vector<std::string> outputs = facts.outputs;
  std::ranges::stable_partition(
      outputs, [](const std::string& name) { return name == "last_hidden_state"; });
  outputs.resize(std::min(outputs.size(), kMaxOutputsTried));
  const Preprocessing& input = manifest.preprocessing;
  const Tensor blank = input.Apply(Picture(input.width, input.height));
  Status failure = Error(Code::kInvalidArgument,
                         "none of its outputs is a map, tokens or a vector of up to {} channels",
                         Backbone::kMaxChannels);
  for (const std::string& name : outputs) {
    const StatusOr<Tensor> output = session.Run(manifest.input, blank, name);
    if (!output.ok()) {
      failure = output.status();
      continue;
    }
    // ONNX pools with the channels first, wherever the input has them.
    const bool channels_last = input.channels_last && name != facts.inner_map;
    const auto layout = Layout::Of(*output, input.width, input.height, channels_last);
    if (!layout || (!manifest.output.empty() && layout->kind == Layout::Kind::kVector)) continue;
    manifest.layout = *layout;
    manifest.output = name;
    if (layout->kind != Layout::Kind::kVector) break;
  }
  if (manifest.output.empty()) return failure;
  ASSIGN_OR_RETURN(Tensor chosen, session.Run(manifest.input, blank, manifest.output));
  if (!std::ranges::all_of(chosen.values, Layout::IsFinite))
    return Error(Code::kInvalidArgument, "its output has values that are not finite");
  return manifest.layout.ToMap(std::move(chosen), input.width, input.height).status();
}

// Some graphs claim to, and do not. So this tries a size that is not square.
bool TakesAnySize(const Session& session, const Manifest& manifest) {
  const int stride = manifest.layout.stride;
  const int rows = manifest.preprocessing.height / stride / 2 + 1;
  const auto map = manifest.Run(session, Picture((rows + 1) * stride, rows * stride));
  return map.ok() && map->columns == rows + 1 && map->rows == rows;
}

StatusOr<std::string> Pack(std::string_view file, std::string_view preprocessor_config) {
  RETURN_IF_ERROR(CheckSize(file));
  ASSIGN_OR_RETURN(GraphFacts facts, Vet(file));
  Manifest manifest{.input = facts.input};
  Preprocessing& input = manifest.preprocessing;
  ASSIGN_OR_RETURN(input, Preprocessing::Parse(preprocessor_config));
  input.channels_last = facts.channels_last;
  if (facts.width > 0) input.width = facts.width;
  if (facts.height > 0) input.height = facts.height;
  if (std::min(input.width, input.height) < Preprocessing::kMinSide ||
      std::max(input.width, input.height) > Preprocessing::kMaxSide) {
    return Error(Code::kInvalidArgument,
                 "the size of its pictures is {} by {}, and each side must be from {} to {}",
                 input.width, input.height, Preprocessing::kMinSide, Preprocessing::kMaxSide);
  }
  std::string model(file);
  if (!facts.inner_map.empty()) {
    AddOutput(facts.inner_map, model);
    facts.outputs.push_back(facts.inner_map);
  }
  ASSIGN_OR_RETURN(const Session session, Session::Open(model));
  RETURN_IF_ERROR(ChooseOutput(session, facts, manifest));
  manifest.takes_any_size = TakesAnySize(session, manifest);
  ByteWriter writer;
  writer.Put(manifest);
  writer.PutString(model);
  return std::move(writer).Take();
}

StatusOr<BackbonePointer> Unpack(const std::string& digest, std::string_view package) {
  ByteReader reader(package);
  reader.Require(Fingerprint(package) == digest);
  Manifest manifest = Manifest::Read(reader);
  const std::string_view model = reader.GetString();
  RETURN_IF_ERROR(reader.Finish("backbone"));
  RETURN_IF_ERROR(Vet(model).status());
  ASSIGN_OR_RETURN(Session session, Session::Open(model));
  return std::make_shared<OnnxBackbone>(digest, std::move(manifest), std::move(session));
}

Status Refusal(const Status& status) {
  return absl::IsInvalidArgument(status) ? WithContext("the backbone cannot be used", status)
                                         : status;
}

}  // namespace

StatusOr<std::string> MakePackage(std::string_view model, std::string_view preprocessor_config) {
  StatusOr<std::string> package = Pack(model, preprocessor_config);
  return package.ok() ? std::move(package) : Refusal(package.status());
}

StatusOr<BackbonePointer> LoadBackbone(const std::string& digest,
                                       const std::function<StatusOr<std::string>()>& fetch) {
  static std::mutex mutex;
  static std::map<std::string, std::weak_ptr<const Backbone>> loaded;
  const auto find = [&] {
    const std::lock_guard lock(mutex);
    std::erase_if(loaded, [](const auto& entry) { return entry.second.expired(); });
    return loaded.contains(digest) ? loaded[digest].lock() : nullptr;
  };
  if (BackbonePointer backbone = find()) return backbone;
  RETURN_IF_ERROR(Runtime::Get().status());
  // No lock is held meanwhile, so that a slow fetch holds up nobody else.
  ASSIGN_OR_RETURN(const std::string package, fetch());
  if (BackbonePointer backbone = find()) return backbone;
  StatusOr<BackbonePointer> backbone = Unpack(digest, package);
  if (!backbone.ok()) return Refusal(backbone.status());
  const std::lock_guard lock(mutex);
  loaded[digest] = *backbone;
  return backbone;
}

}  // namespace bocage::onnx
