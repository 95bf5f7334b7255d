#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cli/input/image_file.h"
#include "cli/output.h"

namespace bocage::cli {

// Notices one file under two labels, among those that a command reads anyway.
class LabelConflicts {
 public:
  // `file` must outlive this.
  void See(const ImageFile& file, std::string_view content);
  void Report(Output& output) const;

 private:
  std::map<std::string, const ImageFile*> first_of_digest_;
  std::vector<std::pair<const ImageFile*, const ImageFile*>> conflicts_;
};

}  // namespace bocage::cli
