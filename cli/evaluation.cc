#include "cli/evaluation.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/text.h"

namespace bocage::cli {

Json AsJson(std::span<const Scorecard::Confusion> confusions) {
  Json list = Json::array();
  for (const auto& [label, answer, images] : confusions) {
    list.push_back({{"label", label}, {"answer", answer}, {"images", images}});
  }
  return list;
}

Json AsJson(const Evaluation& evaluation) {
  const Scorecard& scores = evaluation.scores;
  Json classes = Json::array();
  for (const auto& [label, figures] : scores.classes()) {
    classes.push_back(
        {{"label", label},
         {"images", figures.images},
         {"precision", figures.answers > 0 ? Json(Rounded(figures.Precision())) : Json()},
         {"recall", figures.images > 0 ? Json(Rounded(figures.Recall())) : Json()}});
  }
  return {{"model", evaluation.model},
          {"images", scores.total().images},
          {"accuracy", Rounded(scores.total().Recall())},
          {"balanced_accuracy", Rounded(scores.BalancedAccuracy())},
          {"calibration_error", Rounded(scores.CalibrationError())},
          {"unknown", evaluation.unknown},
          {"classes", classes},
          {"confusions", AsJson(scores.Confusions())}};
}

std::string Summary(const Evaluation& evaluation) {
  const Scorecard::Class& total = evaluation.scores.total();
  return fmt::format("Accuracy {}: the best guess is right for {} of {}; {} called unknown.",
                     Percent(total.Recall()), total.right, Count(total.images, "image"),
                     Count(evaluation.unknown, "is", "are"));
}

Table ClassTable(const Scorecard& scores) {
  Table table{.columns = {{"class"}, {"images", true}, {"precision", true}, {"recall", true}}};
  for (const auto& [label, figures] : scores.classes()) {
    table.rows.push_back({label, std::to_string(figures.images),
                          figures.answers > 0 ? Percent(figures.Precision()) : "-",
                          figures.images > 0 ? Percent(figures.Recall()) : "-"});
  }
  return table;
}

Table ConfusionTable(std::span<const Scorecard::Confusion> confusions) {
  constexpr size_t kMostShown = 8;
  Table table{.columns = {{"class"}, {"taken for"}, {"images", true}}};
  for (const auto& [label, answer, images] :
       confusions.first(std::min(kMostShown, confusions.size()))) {
    table.rows.push_back({label, answer, std::to_string(images)});
  }
  return table;
}

}  // namespace bocage::cli
