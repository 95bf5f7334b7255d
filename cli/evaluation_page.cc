#include "cli/evaluation.h"

#include <algorithm>
#include <functional>
#include <map>

#include "cli/html.h"
#include "cli/text.h"

namespace bocage::cli {
namespace {

// These keep the page under about 10 MB.
constexpr size_t kMaxConfusions = 60;
constexpr size_t kMaxPerConfusion = 24;

std::string AsFigure(const Evaluation::Mistake& mistake) {
  return Figure(
      ThumbnailOf(mistake.file->path),
      {AsText(mistake.file->relative),
       Percent(mistake.confidence) + (mistake.unknown ? " sure, called unknown" : " sure")});
}

std::string MistakesAsHtml(const Evaluation& evaluation) {
  std::map<std::pair<std::string, std::string>, std::vector<Evaluation::Mistake>> groups;
  for (const Evaluation::Mistake& mistake : evaluation.mistakes) {
    groups[{mistake.file->label, mistake.answer}].push_back(mistake);
  }
  std::vector<ClassificationMetrics::Confusion> confusions = evaluation.scores.Confusions();
  std::string html =
      confusions.empty() ? "<p>None.</p>\n" : "<p>The commonest and the surest come first.</p>\n";
  confusions.resize(std::min(confusions.size(), kMaxConfusions));
  size_t shown = 0;
  for (const auto& [label, answer, images] : confusions) {
    std::vector<Evaluation::Mistake>& group = groups[{label, answer}];
    std::ranges::stable_sort(group, std::greater(), &Evaluation::Mistake::confidence);
    group.resize(std::min(group.size(), kMaxPerConfusion));
    shown += group.size();
    std::string figures;
    for (const Evaluation::Mistake& mistake : group) figures += AsFigure(mistake);
    html += Gallery(fmt::format("<b>{}</b> taken for <b>{}</b> <small>{}</small>", Escaped(label),
                                Escaped(answer), Count(images, "image")),
                    figures);
  }
  if (shown < evaluation.mistakes.size()) {
    html += fmt::format("<p>This page shows {} of the {} mistakes.</p>\n", shown,
                        evaluation.mistakes.size());
  }
  return html;
}

}  // namespace

std::string EvaluationPage(const Evaluation& evaluation, std::string_view source) {
  std::string summary;
  for (const std::string& sentence : Summary(evaluation)) summary += Escaped(sentence) + "<br>";
  return Page(
      "Evaluation",
      fmt::format("<p>{}<small>{}, by {}</small></p>\n<h2>Classes</h2>\n{}<h2>Thresholds</h2>\n{}"
                  "<h2>Mistakes</h2>\n{}",
                  summary, Escaped(source),
                  Escaped(evaluation.model.empty() ? "the nearest signature" : evaluation.model),
                  AsHtml(ClassTable(evaluation.scores)), AsHtml(ThresholdTable(evaluation)),
                  MistakesAsHtml(evaluation)));
}

}  // namespace bocage::cli
