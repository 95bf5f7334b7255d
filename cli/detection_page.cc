#include <absl/strings/escaping.h>

#include <algorithm>
#include <functional>

#include "cli/detection_evaluation.h"
#include "cli/files.h"
#include "cli/html.h"
#include "cli/text.h"
#include "imaging/encode.h"

namespace bocage::cli {
namespace {

// These keep the page under about 10 MB.
constexpr size_t kMaxScenesDrawn = 60;
constexpr int kDrawnSceneSide = 900;

constexpr std::string_view kSceneStyle = R"(<style>
  .scenes { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 30rem), 1fr)); gap: 1rem; }
  svg { display: block; width: 100%; max-height: 80vh; background: #8882; }
  rect { fill: none; pointer-events: all; stroke: currentColor; stroke-width: 2px; vector-effect: non-scaling-stroke; }
  text { fill: currentColor; stroke: #000; stroke-width: .18em; paint-order: stroke; }
  .right { color: #2c4; } .right rect { stroke-width: 1px; }
  .miss { color: #f90; } .miss rect { stroke-dasharray: 6 3; }
  .false-alarm { color: #f4c; }
</style>
)";

// Empty if the file can no longer be read.
std::string SceneJpeg(const ImageFile& file) {
  const auto scene =
      imaging::DecodeScene(ReadFile(file.path).value_or(""), [](int) { return kDrawnSceneSide; });
  if (!scene.ok()) return "";
  const Picture& picture = scene->picture;
  return imaging::EncodeThumbnail(
      picture, std::min(kDrawnSceneSide, std::max(picture.width, picture.height)));
}

std::string SceneFigure(const DetectionEvaluation& evaluation,
                        const DetectionEvaluation::Scene& scene) {
  const double letter = std::max(scene.width, scene.height) / 45.0;
  std::string boxes;
  const auto draw = [&](std::string_view kind, const Box& box, const std::string& text) {
    boxes += fmt::format(
        R"(<g class="{}"><rect x="{}" y="{}" width="{}" height="{}"><title>{}</title></rect>)",
        kind, box.left(), box.top(), box.width, box.height, Escaped(text));
    if (kind != "right") {
      boxes += fmt::format(R"(<text x="{}" y="{:.1f}">{}</text>)", box.left(),
                           kind == "miss" ? std::max(letter, box.top() - letter / 4)
                                          : std::min<double>(scene.height, box.bottom() + letter),
                           Escaped(text));
    }
    boxes += "</g>\n";
  };
  const auto& [misses, false_alarms] = scene.mistakes;
  for (int i = 0; const auto& [label, confidence, box] : scene.found) {
    draw(std::ranges::count(false_alarms, i++) > 0 ? "false-alarm" : "right", box,
         fmt::format("{} {}", evaluation.label(label), Percent(confidence)));
  }
  for (const int i : misses)
    draw("miss", scene.truths[i].box, evaluation.label(scene.truths[i].label));
  return fmt::format(R"(<figure><svg viewBox="0 0 {0} {1}" font-size="{2:.1f}">
<image width="{0}" height="{1}" preserveAspectRatio="none" href="data:image/jpeg;base64,{3}"/>
{4}</svg><figcaption>{5}: {6}, {7}</figcaption></figure>
)",
                     scene.width, scene.height, letter, absl::Base64Escape(SceneJpeg(*scene.file)),
                     boxes, Escaped(AsText(scene.file->relative)),
                     Count(std::ssize(misses), "miss", "misses"),
                     Count(std::ssize(false_alarms), "false alarm"));
}

std::string MistakenScenesAsHtml(const DetectionEvaluation& evaluation) {
  std::vector<DetectionEvaluation::Scene> scenes = evaluation.mistaken_scenes();
  const size_t all = scenes.size();
  if (all == 0) return "<p>None.</p>\n";
  std::ranges::stable_sort(scenes, std::greater(), [](const auto& scene) {
    return scene.mistakes.misses.size() + scene.mistakes.false_alarms.size();
  });
  scenes.resize(std::min(all, kMaxScenesDrawn));
  std::string figures;
  for (const auto& scene : scenes) figures += SceneFigure(evaluation, scene);
  return fmt::format(
      "<p><b class=miss>Misses</b> are dashed, <b class=false-alarm>false alarms</b> solid, and "
      "<b class=right>right detections</b> thin. The worst scenes come first; these are {} of "
      "{}.</p>\n"
      "<div class=scenes>\n{}</div>\n",
      scenes.size(), all, figures);
}

}  // namespace

std::string DetectionPage(const DetectionEvaluation& evaluation, std::string_view source) {
  std::string summary;
  for (const std::string& sentence : evaluation.Summary()) summary += Escaped(sentence) + "<br>";
  return Page(
      "Evaluation of detection",
      fmt::format("{}<p>{}<small>{}, by {}</small></p>\n<h2>Classes</h2>\n{}<h2>Mistakes</h2>\n{}",
                  kSceneStyle, summary, Escaped(source), Escaped(evaluation.model()),
                  AsHtml(evaluation.ClassTable()), MistakenScenesAsHtml(evaluation)));
}

}  // namespace bocage::cli
