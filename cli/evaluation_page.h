#pragma once

#include <string>
#include <string_view>

#include "cli/evaluation.h"

namespace bocage::cli {

// One self-contained web page, with a thumbnail of each mistake. It reads the files again.
std::string EvaluationPage(const Evaluation& evaluation, std::string_view source);

}  // namespace bocage::cli
