#include "cli/annotations/yolo_settings.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <yaml.h>

#include <memory>
#include <set>
#include <span>
#include <utility>

#include "cli/annotations/readers.h"
#include "cli/files.h"
#include "cli/text.h"

namespace bocage::cli {
namespace {

std::string YamlText(const yaml_node_t* node) {
  if (node == nullptr || node->type != YAML_SCALAR_NODE) return "";
  return {reinterpret_cast<const char*>(node->data.scalar.value), node->data.scalar.length};
}

// The values of a mapping by their keys, or of a list by their indices. Any other is a list of one.
std::map<std::string, const yaml_node_t*> YamlEntries(yaml_document_t& document,
                                                      const yaml_node_t* node) {
  std::map<std::string, const yaml_node_t*> entries;
  const auto at = [&](int id) { return yaml_document_get_node(&document, id); };
  if (node == nullptr) return entries;
  if (node->type == YAML_MAPPING_NODE) {
    for (const auto& pair : std::span(node->data.mapping.pairs.start, node->data.mapping.pairs.top))
      entries[YamlText(at(pair.key))] = at(pair.value);
  } else if (node->type == YAML_SEQUENCE_NODE) {
    for (const int item : std::span(node->data.sequence.items.start, node->data.sequence.items.top))
      entries.emplace(std::to_string(entries.size()), at(item));
  } else {
    entries["0"] = node;
  }
  return entries;
}

YoloSettings ReadClassesFile(const std::filesystem::path& file) {
  YoloSettings settings{.file = file};
  for (int number = 0; const std::string& line : LinesOf(file)) {
    if (!line.empty()) settings.names[number++] = AsText(line);
  }
  return settings;
}

}  // namespace

StatusOr<std::optional<YoloSettings>> ReadYoloYaml(const std::filesystem::path& file) {
  const std::string bytes = ReadFile(file).value_or("");
  yaml_parser_t parser;
  yaml_parser_initialize(&parser);
  const std::unique_ptr<yaml_parser_t, void (*)(yaml_parser_t*)> owner(&parser, yaml_parser_delete);
  yaml_parser_set_input_string(&parser, reinterpret_cast<const unsigned char*>(bytes.data()),
                               bytes.size());
  yaml_document_t document;
  if (yaml_parser_load(&parser, &document) == 0) {
    if (bytes.find("names") == std::string::npos) return std::nullopt;
    return Error(Code::kInvalidArgument, "{}: broken YAML: {}",
                 PlaceIn(file, static_cast<int64_t>(parser.problem_mark.line) + 1),
                 parser.problem == nullptr ? "" : parser.problem);
  }
  const std::unique_ptr<yaml_document_t, void (*)(yaml_document_t*)> loaded(&document,
                                                                            yaml_document_delete);
  auto top = YamlEntries(document, yaml_document_get_root_node(&document));
  YoloSettings settings{
      .file = file, .root = YamlText(top["path"]), .has_keypoints = top.contains("kpt_shape")};
  for (const auto& [key, name] : YamlEntries(document, top["names"])) {
    if (int number = 0; absl::SimpleAtoi(key, &number)) settings.names[number] = YamlText(name);
  }
  if (settings.names.empty()) return std::nullopt;
  for (const char* set : {"train", "val", "test"}) {
    for (const auto& [index, path] : YamlEntries(document, top[set]))
      settings.sets[set].push_back(YamlText(path));
  }
  return settings;
}

StatusOr<std::optional<YoloSettings>> FindYoloSettings(const std::filesystem::path& folder) {
  namespace fs = std::filesystem;
  std::set<std::pair<int, fs::path>> candidates;  // The likeliest first.
  constexpr int kClassesFile = 2;
  std::error_code error;
  for (fs::directory_iterator entry(folder / ".", error), end; entry != end;
       entry.increment(error)) {
    const fs::path name = absl::AsciiStrToLower(entry->path().filename().string());
    const fs::path extension = name.extension();
    const fs::path file = folder / entry->path().filename();
    if (name.native().starts_with('.') || !entry->is_regular_file(error)) continue;
    if (extension == ".yaml" || extension == ".yml") {
      candidates.emplace(int{name.stem() != "data"}, file);
    } else if (name == "classes.txt" || extension == ".names" || extension == ".labels") {
      candidates.emplace(kClassesFile, file);
    }
  }
  for (const auto& [rank, file] : candidates) {
    if (rank == kClassesFile) return ReadClassesFile(file);
    ASSIGN_OR_RETURN(std::optional<YoloSettings> settings, ReadYoloYaml(file));
    if (settings) return settings;
  }
  return std::nullopt;
}

}  // namespace bocage::cli
