// Pascal VOC: an XML file for each image.
#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <libxml/SAX2.h>
#include <libxml/parser.h>

#include <memory>
#include <utility>

#include "cli/annotations/readers.h"
#include "cli/files.h"

namespace bocage::cli {
namespace {

namespace fs = std::filesystem;

std::string StringOf(const xmlChar* text) { return reinterpret_cast<const char*>(text); }

std::vector<const xmlNode*> ChildrenOf(const xmlNode* parent, std::string_view name) {
  std::vector<const xmlNode*> children;
  if (parent == nullptr) return children;
  for (const xmlNode* node = parent->children; node != nullptr; node = node->next) {
    if (node->type == XML_ELEMENT_NODE && absl::AsciiStrToLower(StringOf(node->name)) == name) {
      children.push_back(node);
    }
  }
  return children;
}

const xmlNode* ChildOf(const xmlNode* parent, std::string_view name) {
  const std::vector<const xmlNode*> children = ChildrenOf(parent, name);
  return children.empty() ? nullptr : children.front();
}

std::string TextOf(const xmlNode* element) {
  std::string text;
  if (element == nullptr) return text;
  for (const xmlNode* node = element->children; node != nullptr; node = node->next) {
    if (node->type == XML_TEXT_NODE) text += StringOf(node->content);
  }
  absl::StripAsciiWhitespace(&text);
  return text;
}

// The corners of its <bndbox>, or else the points of its <polygon>.
std::vector<const xmlNode*> CoordinatesOf(const xmlNode* object) {
  std::vector<const xmlNode*> coordinates;
  if (const xmlNode* box = ChildOf(object, "bndbox")) {
    for (const char* name : {"xmin", "ymin", "xmax", "ymax"})
      coordinates.push_back(ChildOf(box, name));
    return coordinates;
  }
  const xmlNode* polygon = ChildOf(object, "polygon");
  for (const xmlNode* point : ChildrenOf(polygon, "pt"))
    coordinates.insert(coordinates.end(), {ChildOf(point, "x"), ChildOf(point, "y")});
  for (int i = 1; const xmlNode* x = ChildOf(polygon, fmt::format("x{}", i)); ++i)
    coordinates.insert(coordinates.end(), {x, ChildOf(polygon, fmt::format("y{}", i))});
  return coordinates;
}

void ReadVocObject(const xmlNode* object, WrittenScene& scene, WrittenScenes& written) {
  const auto fail = [&](const xmlNode* node, std::string_view fault) {
    written.Fault(scene.file, PlaceIn(scene.file, xmlGetLineNo(node)), fault);
    scene.lost_boxes = true;
  };
  WrittenBox box{PlaceIn(scene.file, xmlGetLineNo(object)), TextOf(ChildOf(object, "name"))};
  if (box.label.empty()) return fail(object, "the object has no <name>");
  std::vector<double> points;
  for (const xmlNode* coordinate : CoordinatesOf(object)) {
    if (coordinate == nullptr) return fail(object, "the object lacks a coordinate");
    const std::optional<double> number = ParseCoordinate(TextOf(coordinate));
    if (!number) return fail(coordinate, fmt::format("'{}' is not a number", TextOf(coordinate)));
    points.push_back(*number);
  }
  if (points.empty()) return fail(object, "the object has no <bndbox>");
  Enclose(points, box);
  scene.boxes.push_back(std::move(box));
}

struct XmlFault {
  int line = 0;
  std::string message;
};

// Keeps the first fault, in the XmlFault that the parser points to.
void NoteXmlFault(void* parser, int line, std::string message) {
  auto& fault = *static_cast<XmlFault*>(static_cast<xmlParserCtxt*>(parser)->_private);
  if (fault.message.empty()) fault = {line, std::move(message)};
}

}  // namespace

bool ReadVoc(const fs::path& file, WrittenScenes& written) {
  const std::string bytes = ReadFile(file).value_or("");
  // Without its zeros, UTF-16 can be searched too.
  if (absl::StrReplaceAll(bytes, {{{"\0", 1}, ""}}).find("<annotation") == std::string::npos)
    return false;

  XmlFault fault;
  const std::unique_ptr<xmlParserCtxt, void (*)(xmlParserCtxt*)> parser(xmlNewParserCtxt(),
                                                                        xmlFreeParserCtxt);
  parser->_private = &fault;
  parser->sax->serror = [](void* context, auto* error) {
    if (error->level != XML_ERR_FATAL) return;
    NoteXmlFault(context, error->line,
                 "broken XML: " + std::string(absl::StripAsciiWhitespace(error->message)));
  };
  parser->sax->entityDecl = [](void* context, const xmlChar*, int, const xmlChar*, const xmlChar*,
                               xmlChar*) {
    NoteXmlFault(context, xmlSAX2GetLineNumber(context),
                 "it declares an entity, which is not expanded; write the text out");
    xmlStopParser(static_cast<xmlParserCtxt*>(context));
  };
  const std::unique_ptr<xmlDoc, void (*)(xmlDoc*)> document(
      xmlCtxtReadMemory(parser.get(), bytes.data(), static_cast<int>(bytes.size()), nullptr,
                        nullptr, XML_PARSE_NONET | XML_PARSE_NOCDATA | XML_PARSE_BIG_LINES),
      xmlFreeDoc);
  if (!fault.message.empty()) {
    written.Fault(file, PlaceIn(file, fault.line), fault.message);
    return true;
  }
  const xmlNode* root = xmlDocGetRootElement(document.get());
  if (root != nullptr && StringOf(root->name) == "annotations" &&
      (ChildOf(root, "image") != nullptr || ChildOf(root, "track") != nullptr)) {
    written.Fault(file, PlaceIn(file, xmlGetLineNo(root)),
                  "CVAT's own format is not read; export the task as COCO, Pascal VOC or YOLO");
    return true;
  }
  const xmlNode* size = ChildOf(root, "size");
  const std::vector<const xmlNode*> objects = ChildrenOf(root, "object");
  const xmlNode* named = ChildOf(root, "filename");
  if (root == nullptr || StringOf(root->name) != "annotation" ||
      (size == nullptr && named == nullptr && objects.empty())) {
    return false;
  }

  // Files are renamed in pairs, and what is written inside stays as it was.
  const std::string extension = fs::path(TextOf(named)).extension();
  WrittenScene scene{
      .file = file,
      .origin = PlaceIn(file, xmlGetLineNo(named == nullptr ? root : named)),
      .image_names = {file.stem().string() + (extension.empty() ? ".jpg" : extension), file.stem(),
                      TextOf(named)},
      .has_own_file = true,
      .width = ParseCoordinate(TextOf(ChildOf(size, "width"))).value_or(0),
      .height = ParseCoordinate(TextOf(ChildOf(size, "height"))).value_or(0)};
  for (const xmlNode* object : objects) ReadVocObject(object, scene, written);
  written.scenes.push_back(std::move(scene));
  return true;
}

}  // namespace bocage::cli
