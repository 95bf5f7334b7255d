#pragma once

#include <memory>
#include <string>
#include <vector>

#include "client/client.h"
#include "coordinator/coordinator.h"
#include "tests/support/checks.h"
#include "tests/support/pictures.h"
#include "tests/support/scratch.h"

namespace bocage::test {

inline v1::NewImage NewImage(const std::string& id, std::string_view label, std::string content) {
  v1::NewImage image;
  image.set_id(id);
  image.set_label(std::string(label));
  image.set_content(std::move(content));
  return image;
}

inline v1::TrainingOptions Trees(int count, v1::Preset preset = v1::PRESET_JEDYNAK_FLEURET) {
  v1::TrainingOptions options;
  options.set_preset(preset);
  options.set_trees(count);
  return options;
}

// A coordinator in this process, on a real database and a real socket, with no worker.
class Served : public testing::Test {
 protected:
  Served() { Restart(); }

  void Restart() {
    coordinator_.reset();
    coordinator_ = Ok(coordinator::Coordinator::Start(
        {.database = scratch_ / "db", .listen = "127.0.0.1:0", .threads = 2}));
    address_ = fmt::format("127.0.0.1:{}", coordinator_->port());
  }

  Client client(const std::string& collection = "default") const {
    return Client(address_, collection);
  }

  // Their ids are such as "ring/3".
  void AddShapes(int each) const {
    std::vector<v1::NewImage> images;
    for (const std::string_view shape : kShapes) {
      for (int i = 0; i < each; ++i) {
        images.push_back(NewImage(fmt::format("{}/{}", shape, i), shape, ShapePng(shape, i)));
      }
    }
    Ok(client().AddImages(std::move(images)));
  }

  Scratch scratch_;
  std::unique_ptr<coordinator::Coordinator> coordinator_;
  std::string address_;
};

}  // namespace bocage::test
