#include "cli/backbone_folder.h"

#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "cli/commands/commands.h"
#include "cli/files.h"
#include "cli/text.h"
#include "onnx/backbone.h"

namespace bocage::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPreprocessorConfig = "preprocessor_config.json";

// A hub has several forms of a model. If only one was fetched, that is the one.
StatusOr<fs::path> FindOnnxFile(const fs::path& folder) {
  std::vector<fs::path> found;
  std::error_code error;
  for (const fs::path& place : {folder, folder / "onnx"}) {
    if (fs::exists(place / "model.onnx", error)) return place / "model.onnx";
    for (const fs::path& file : fs::directory_iterator(place, error)) {
      if (file.extension() == ".onnx" && !file.filename().string().starts_with('.'))
        found.push_back(file);
    }
  }
  if (found.size() == 1) return found.front();
  return Error(Code::kInvalidArgument, "it has no model.onnx or onnx/model.onnx{}",
               found.empty() ? "" : "; name one of its other .onnx files");
}

StatusOr<v1::SetBackboneRequest> ReadBackboneAt(const fs::path& path) {
  std::error_code error;
  if (!fs::exists(path, error)) return Error(Code::kNotFound, "there is no such folder");
  fs::path file = fs::absolute(path, error).lexically_normal();
  if (fs::is_directory(file, error)) {
    ASSIGN_OR_RETURN(file, FindOnnxFile(file));
  }
  fs::path folder = file.parent_path();
  if (folder.filename() == "onnx" && !fs::exists(folder / kPreprocessorConfig, error))
    folder = folder.parent_path();
  if (std::cmp_greater(fs::file_size(file, error), onnx::kMaxModelBytes) && !error) {
    return Error(Code::kInvalidArgument, "the model is past the limit of {} MB",
                 onnx::kMaxModelBytes / 1'000'000);
  }
  v1::SetBackboneRequest request;
  StatusOr<std::string> config = ReadFile(folder / kPreprocessorConfig);
  if (!config.ok()) return WithContext(kPreprocessorConfig, config.status());
  request.set_preprocessor_config(AsText(*config));
  ASSIGN_OR_RETURN(*request.mutable_content(), ReadFile(file));
  request.set_title(AsText(folder.filename()));
  return request;
}

}  // namespace

StatusOr<std::optional<v1::SetBackboneRequest>> ReadBackbone(const std::string& path,
                                                             const Common& common) {
  if (path.empty()) return std::nullopt;
  StatusOr<v1::SetBackboneRequest> request = ReadBackboneAt(path);
  if (!request.ok()) return WithContext(fmt::format("the backbone {}", path), request.status());
  if (std::error_code error; common.server.empty() && !fs::exists(common.database, error))
    RETURN_IF_ERROR(onnx::MakePackage(request->content(), request->preprocessor_config()).status());
  return *std::move(request);
}

Status SendBackbone(const Client& client, std::optional<v1::SetBackboneRequest> backbone,
                    const Common& common, Output& output) {
  if (!backbone) return OkStatus();
  RETURN_IF_ERROR(client.SetBackbone(*std::move(backbone)).status());
  return common.server.empty() ? AwaitIndexing(client, output) : OkStatus();
}

std::string Describe(const v1::Backbone& backbone) {
  return fmt::format("{} ({}, {} channels)",
                     backbone.title().empty() ? backbone.digest().substr(0, 12) : backbone.title(),
                     ByteSize(backbone.size_bytes()), backbone.channels());
}

Json AsJson(const v1::Backbone& backbone) {
  if (backbone.digest().empty()) return {};
  return {{"title", backbone.title()},      {"digest", backbone.digest()},
          {"bytes", backbone.size_bytes()}, {"width", backbone.width()},
          {"height", backbone.height()},    {"channels", backbone.channels()}};
}

}  // namespace bocage::cli
