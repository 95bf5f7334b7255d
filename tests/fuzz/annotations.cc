// The files in which people keep boxes.
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "cli/annotations/placement.h"
#include "cli/annotations/readers.h"
#include "rpc/names.h"
#include "tests/fuzz/targets.h"

namespace bocage::fuzz {
namespace {

// The readers take files, and YOLO's looks at those beside them.
class ScratchFolder {
 public:
  ScratchFolder() { std::filesystem::create_directories(path_); }
  ~ScratchFolder() { std::filesystem::remove_all(path_); }

  std::filesystem::path Write(const char* name, std::string_view bytes) const {
    std::ofstream(path_ / name, std::ios::binary) << bytes;
    return path_ / name;
  }

 private:
  const std::filesystem::path path_ =
      std::filesystem::temp_directory_path() / ("bocage-fuzz-" + std::to_string(getpid()));
};

// Returns whether there is a box and no fault.
bool PlaceAll(const cli::WrittenScenes& written) {
  constexpr imaging::Shape kSideways = {.width = 200, .height = 100, .orientation = 6};
  cli::Placement placement;
  int boxes = 0;
  for (const cli::WrittenScene& scene : written.scenes) {
    Require(!scene.image_names.empty(), "a scene names its image");
    const std::optional<v1::Annotation> annotation = cli::PlaceBoxes(scene, kSideways, placement);
    if (!annotation) continue;
    Require(annotation->ByteSizeLong() > 0 || (scene.boxes.empty() && !scene.lost_boxes),
            "a scene that lost its boxes does not pass for an empty one");
    for (const v1::LabelledBox& box : annotation->boxes()) {
      Require(!box.label().empty() && rpc::IsText(box.label()), "a label is UTF-8");
      Require(box.x() >= 0 && box.y() >= 0 && box.width() > 0 && box.height() > 0 &&
                  box.x() + box.width() < 200.5F && box.y() + box.height() < 100.5F,
              "a box lies within its image");
      ++boxes;
    }
  }
  return boxes > 0 && written.faults.empty() && placement.faults.empty();
}

template <bool (*kRead)(const std::filesystem::path&, cli::WrittenScenes&)>
bool RunReader(std::string_view bytes) {
  cli::WrittenScenes written;
  kRead(ScratchFolder().Write("boxes", bytes), written);
  return PlaceAll(written);
}

// The settings and then the labels, parted by a form feed.
bool RunYolo(std::string_view bytes) {
  const ScratchFolder folder;
  const size_t parting = bytes.find('\f');
  if (parting == std::string_view::npos) return false;
  folder.Write(bytes.starts_with('#') ? "data.yaml" : "classes.txt", bytes.substr(0, parting));
  const std::filesystem::path labels = folder.Write("a.txt", bytes.substr(parting + 1));
  cli::WrittenScenes written;
  cli::ReadYolo(labels.parent_path(), {&labels, 1}, [](const auto&) { return true; }, written);
  return PlaceAll(written);
}

std::vector<std::string> VocSeeds() {
  return {R"(<?xml version="1.0" encoding="UTF-8"?><annotation><filename>a.jpg</filename>
<size><width>100</width><height>200</height></size>
<object><name>&#233;crou</name>
<bndbox><xmin>2</xmin><ymin>3.5</ymin><xmax>40</xmax><ymax>50</ymax></bndbox></object>
<object><name><![CDATA[bolt]]></name>
<polygon><pt><x>1</x><y>1</y></pt><x1>9</x1><y1>9</y1></polygon></object></annotation>)"};
}

std::vector<std::string> CocoSeeds() {
  return {R"({"images": [{"id": 1, "file_name": "a.jpg", "width": 400, "height": "200"}],
"annotations": [{"id": 1, "image_id": "1", "category_id": 7.0, "bbox": [2, 3.5, 40, 50]},
{"image_id": 1, "category_id": 7, "iscrowd": 1, "segmentation": [[1, 1, 9, 9, 1, 9]]}],
"categories": [{"id": 7, "name": "\u00e9crou"}]})"};
}

std::vector<std::string> BoxListSeeds() {
  return {"filename,width,height,class,xmin,ymin,xmax,ymax\na.jpg,200,100,nut,2,3,40,50\nb.jpg\n",
          "\xef\xbb\xbfPath;Group;x;y;w;h\r\n\"a.jpg\";1;0,1;0,2;0,5;0,5"};
}

std::vector<std::string> YoloSeeds() {
  return {"bolt\nnut\f1 .5 .5 .2 .2 0.9\n0 .1 .1 .4 .1 .3 .6\n",
          "#\nnames: {0: &a bolt, 7: *a}\ntrain: [x]\nkpt_shape: [1, 2]\f7 .5 .5 .2 .2 .1 .1"};
}

}  // namespace

std::vector<Target> AnnotationTargets() {
  return {
      {"voc", RunReader<cli::ReadVoc>, VocSeeds},
      {"coco", RunReader<cli::ReadCoco>, CocoSeeds},
      {"box-list", RunReader<cli::ReadBoxList>, BoxListSeeds},
      {"yolo", RunYolo, YoloSeeds},
  };
}

}  // namespace bocage::fuzz
