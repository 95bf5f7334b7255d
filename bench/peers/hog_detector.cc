// dlib's detector of HOG features, for hog_detector.py, which chooses its settings.
//
//   train DATASET SCALE WIDTH HEIGHT LEVELS MODEL
//       Learns the boxes of a file in imglab's format, with a window of that size, on so many
//       levels.
//   detect SCALE MODEL...
//       For each path on standard input, prints a line of: model, score, x, y, width, height, ...
#include <dlib/data_io/load_image_dataset.h>
#include <dlib/image_processing/remove_unobtainable_rectangles.h>
#include <dlib/image_processing/scan_fhog_pyramid.h>
#include <dlib/svm/structural_object_detection_trainer.h>

#include <exception>
#include <iostream>
#include <span>
#include <string>
#include <vector>

namespace {

using Image = dlib::array2d<dlib::rgb_pixel>;
using Scanner = dlib::scan_fhog_pyramid<dlib::pyramid_down<6>>;
using Detector = dlib::object_detector<Scanner>;

void Train(std::span<const std::string> words) {
  constexpr double kCostPerScene = 0.5;
  constexpr double kTolerance = 0.05;
  dlib::array<Image> scenes;
  std::vector<std::vector<dlib::rectangle>> boxes;
  dlib::load_image_dataset(scenes, boxes, words[0]);
  const double scale = std::stod(words[1]);
  for (size_t i = 0; i < scenes.size(); ++i) {
    dlib::resize_image(scale, scenes[i]);
    for (dlib::rectangle& box : boxes[i]) box = dlib::scale_rect(box, scale);
  }
  Scanner scanner;
  scanner.set_detection_window_size(std::stoul(words[2]), std::stoul(words[3]));
  scanner.set_max_pyramid_levels(std::stoul(words[4]));
  dlib::structural_object_detection_trainer<Scanner> trainer(scanner);
  trainer.set_num_threads(0);  // None but this one.
  trainer.set_c(kCostPerScene * static_cast<double>(scenes.size()));
  trainer.set_epsilon(kTolerance);
  // Objects that no window fits are learned neither as objects nor as background.
  const auto ignored = dlib::remove_unobtainable_rectangles(trainer, scenes, boxes);
  dlib::serialize(words[5]) << trainer.train(scenes, boxes, ignored);
}

void Detect(std::span<const std::string> words) {
  constexpr double kMinScore = -0.8;  // Average precision ranks the doubtful ones too.
  const double scale = std::stod(words[0]);
  std::vector<Detector> detectors;
  for (const std::string& file : words.subspan(1))
    dlib::deserialize(file) >> detectors.emplace_back();
  Image scene;
  std::vector<dlib::rect_detection> found;
  for (std::string path; std::getline(std::cin, path);) {
    dlib::load_image(scene, path);
    dlib::resize_image(scale, scene);
    // The detectors share one pyramid of features.
    dlib::evaluate_detectors(detectors, scene, found, kMinScore);
    for (const auto& [score, model, scaled] : found) {
      const dlib::rectangle box = dlib::scale_rect(scaled, 1 / scale);
      std::cout << model << ' ' << score << ' ' << box.left() << ' ' << box.top() << ' '
                << box.width() << ' ' << box.height() << ' ';
    }
    std::cout << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  (words.at(0) == "train" ? Train : Detect)(std::span(words).subspan(1));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
