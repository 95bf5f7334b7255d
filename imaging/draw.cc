#include "imaging/draw.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <set>
#include <utility>

#include "core/image/opencv.h"
#include "core/image/resize.h"
#include "imaging/vips_module.h"

namespace bocage::imaging {
namespace {

constexpr int kCanvasSide = 512;

// Successive colours are far apart on the colour wheel.
cv::Vec3b DistinctColour(int index) {
  cv::Mat3b colour(1, 1, cv::Vec3b(index * 69 % 180, index % 3 == 2 ? 130 : 220, 255));
  cv::cvtColor(colour, colour, cv::COLOR_HSV2RGB);
  return colour(0);
}

// The picture enlarged, grey and dimmed, so that marks stand out.
Picture Canvas(const Picture& picture) {
  const Picture grey = ResizeToFit(ToGrey(picture), kCanvasSide);
  Picture canvas(grey.width, grey.height, 3);
  cv::cvtColor(AsMat(grey) * 0.7, AsMat(canvas), cv::COLOR_GRAY2RGB);
  return canvas;
}

cv::Point At(const Picture& canvas, float x, float y) {
  return {static_cast<int>(x * static_cast<float>(canvas.width)),
          static_cast<int>(y * static_cast<float>(canvas.height))};
}

void DrawInstance(const Evidence::Instance& instance, const cv::Scalar& colour, Picture& canvas) {
  cv::Mat mat = AsMat(canvas);
  for (const auto [x, y, parent] : instance) {
    if (parent < 0) continue;
    cv::line(mat, At(canvas, x, y), At(canvas, instance[parent].x, instance[parent].y), colour, 2,
             cv::LINE_AA);
  }
  for (const Evidence::Vertex vertex : instance) {
    const cv::Point centre = At(canvas, vertex.x, vertex.y);
    cv::circle(mat, centre, 5, colour, cv::FILLED, cv::LINE_AA);
    cv::circle(mat, centre, 5, cv::Scalar::all(0), 1, cv::LINE_AA);
  }
}

// A glow, from nothing through red to yellow.
void DrawVotes(const Picture& votes, Picture& canvas) {
  cv::Mat1b smooth;
  cv::resize(AsMat(votes), smooth, {canvas.width, canvas.height}, 0, 0, cv::INTER_CUBIC);
  cv::Mat3b pixels = AsMat(canvas);
  for (int y = 0; y < canvas.height; ++y) {
    for (int x = 0; x < canvas.width; ++x) {
      const double vote = smooth(y, x) / 255.0;
      const double opacity = 0.7 * std::clamp(1.8 * vote - 0.3, 0.0, 1.0);
      const cv::Vec3d glow(255, 255 * std::max(0.0, 1.6 * vote - 0.6), 0);
      pixels(y, x) = (1 - opacity) * cv::Vec3d(pixels(y, x)) + opacity * glow;
    }
  }
}

// Black writing above a box, or as near to there as the canvas allows.
class Caption {
 public:
  Caption(const std::string& text, const cv::Rect& box, int thickness, cv::Size canvas) {
    const Picture ink = LoadVipsModule().RenderText(text, 14 * thickness);
    const int pad = 3 * thickness;
    cv::copyMakeBorder(255 - AsMat(ink), paper_, pad, pad, pad, pad, cv::BORDER_CONSTANT, 255);
    cv::cvtColor(paper_, paper_, cv::COLOR_GRAY2RGB);
    const cv::Point corner(std::max(0, std::min(box.x - thickness, canvas.width - paper_.cols)),
                           std::max(0, box.y - paper_.rows));
    place_ = cv::Rect(corner, paper_.size()) & cv::Rect({}, canvas);
  }

  const cv::Rect& place() const { return place_; }

  void Draw(const cv::Scalar& colour, cv::Mat& mat) const {
    if (!place_.empty()) cv::multiply(paper_({{}, place_.size()}), colour, mat(place_), 1 / 255.0);
  }

 private:
  cv::Mat paper_;
  cv::Rect place_;
};

void DrawCaption(const std::string& text, const cv::Rect& box, const cv::Scalar& colour,
                 int thickness, cv::Mat& mat) {
  Caption(text, box, thickness, mat.size()).Draw(colour, mat);
}

Picture InColour(Picture picture) {
  if (picture.channels == 3) return picture;
  Picture colour(picture.width, picture.height, 3);
  cv::cvtColor(AsMat(picture), AsMat(colour), cv::COLOR_GRAY2RGB);
  return colour;
}

// Pale, for black writing.
cv::Scalar CaptionColour(int index) {
  return cv::Scalar(DistinctColour(index)) * 0.7 + cv::Scalar::all(76);
}

// Returns where the picture lies.
cv::Rect Paste(const Picture& picture, cv::Point corner, cv::Mat& mat) {
  const cv::Rect place(corner.x, corner.y, picture.width, picture.height);
  AsMat(InColour(picture)).copyTo(mat(place));
  return place;
}

std::vector<cv::Point> InPixels(std::span<const Position> fractions, const cv::Rect& place) {
  // An outline in steep perspective may reach far outside its picture.
  const auto scaled = [](double fraction, int side) {
    return cvRound(std::clamp(fraction, -8.0, 8.0) * (side - 1));
  };
  std::vector<cv::Point> pixels;
  for (const Position p : fractions)
    pixels.emplace_back(place.x + scaled(p.real(), place.width),
                        place.y + scaled(p.imag(), place.height));
  return pixels;
}

void DrawSighting(const Sighting& sighting, const cv::Scalar& colour, cv::Mat picture) {
  const cv::Rect whole({}, picture.size());
  for (const cv::Point point : InPixels(sighting.points, whole)) {
    cv::circle(picture, point, 3, cv::Scalar::all(0), cv::FILLED, cv::LINE_AA);
    cv::circle(picture, point, 2, colour, cv::FILLED, cv::LINE_AA);
  }
  const std::vector<cv::Point> outline = InPixels(sighting.outline, whole);
  if (outline.empty()) return;
  cv::polylines(picture, outline, /*isClosed=*/true, cv::Scalar::all(0), 4, cv::LINE_AA);
  cv::polylines(picture, outline, /*isClosed=*/true, colour, 2, cv::LINE_AA);
}

// Joins only some of the pairs, as lines for all would hide the pictures.
void JoinPoints(std::span<const cv::Point> from, std::span<const cv::Point> to, size_t max_lines,
                const cv::Scalar& colour, cv::Mat& mat) {
  const size_t lines = std::min(max_lines, from.size());
  for (size_t line = 0; line < lines; ++line) {
    const size_t pair = line * from.size() / lines;
    cv::line(mat, from[pair], to[pair], colour, 1, cv::LINE_AA);
  }
}

}  // namespace

Picture DrawCodes(const Picture& codes) {
  std::array<int, 256> counts{};
  for (const uint8_t code : codes.pixels) ++counts[code];
  cv::Mat3b palette(256, 1);
  for (int code = 0; code < palette.rows; ++code) palette(code) = DistinctColour(code);
  palette(static_cast<int>(std::ranges::max_element(counts) - counts.begin())) = {24, 24, 24};
  Picture drawing(codes.width, codes.height, 3);
  cv::applyColorMap(AsMat(codes), AsMat(drawing), palette);
  return drawing;
}

Picture DrawPoints(const Picture& picture, std::span<const Peak> points) {
  Picture canvas = Canvas(picture);
  for (size_t rank = points.size(); rank-- > 0;) {
    const float x = (static_cast<float>(points[rank].x) + 0.5F) / static_cast<float>(picture.width);
    const float y =
        (static_cast<float>(points[rank].y) + 0.5F) / static_cast<float>(picture.height);
    const double weakness = static_cast<double>(rank) / static_cast<double>(points.size());
    cv::circle(AsMat(canvas), At(canvas, x, y), 1, {255, 240 * (1 - weakness), 0}, cv::FILLED,
               cv::LINE_AA);
  }
  return canvas;
}

Picture DrawEvidence(const Picture& picture, const Evidence& evidence) {
  Picture canvas = Canvas(picture);
  if (!evidence.votes.pixels.empty()) DrawVotes(evidence.votes, canvas);
  for (int i = 0; i < std::ssize(evidence.instances); ++i) {
    DrawInstance(evidence.instances[i], DistinctColour(i), canvas);
  }
  return canvas;
}

Picture DrawCutout(const Picture& picture, const Picture& silhouette) {
  constexpr int kSquare = 8;
  Picture canvas = InColour(picture);
  cv::Mat3b pixels = AsMat(canvas);
  for (int y = 0; y < canvas.height; ++y) {
    for (int x = 0; x < canvas.width; ++x) {
      // In colour, so that neither a grey backdrop nor a grey object is lost on it.
      const bool is_dark = (x / kSquare + y / kSquare) % 2 == 0;
      const cv::Vec3d board = is_dark ? cv::Vec3d(215, 90, 200) : cv::Vec3d(245, 170, 235);
      const double opacity = silhouette.Row(y)[x] / 255.0;
      pixels(y, x) = opacity * cv::Vec3d(pixels(y, x)) + (1 - opacity) * board;
    }
  }
  return canvas;
}

Picture DrawObjects(const Picture& scene, std::span<const detector::Detection> objects,
                    std::span<const std::string> labels) {
  constexpr int kLargestSide = 2048;
  const int longer_side = std::max(scene.width, scene.height);
  const int side = std::clamp(longer_side, kCanvasSide, kLargestSide);
  Picture canvas = InColour(ResizeToFit(scene, side));
  cv::Mat mat = AsMat(canvas);
  const float scale = static_cast<float>(side) / static_cast<float>(longer_side);
  const int thickness = 1 + side / 1000;
  // The objects' boxes, and then their captions.
  std::vector<cv::Rect> taken;
  for (const auto& [label, confidence, box] : objects) {
    taken.emplace_back(
        cv::Rect2f(scale * box.left(), scale * box.top(), scale * box.width, scale * box.height));
  }
  std::vector<Caption> captions;
  std::set<int> named;
  for (int i = 0; const auto& [label, confidence, box] : objects) {
    const cv::Rect own = taken[i++];
    Caption caption(fmt::format("{}: {:.32} {:.0f}%", i, labels[label], 100 * confidence), own,
                    thickness, mat.size());
    const auto is_hidden = [&](const cv::Rect& other) {
      return other != own && !(other & caption.place()).empty();
    };
    if (!named.insert(label).second && std::ranges::any_of(taken, is_hidden))
      caption = Caption(std::to_string(i), own, thickness, mat.size());
    taken.push_back(captions.emplace_back(std::move(caption)).place());
  }
  // The likeliest goes on top.
  for (size_t i = objects.size(); i-- > 0;)
    cv::rectangle(mat, taken[i], CaptionColour(objects[i].label), 2 * thickness);
  for (size_t i = objects.size(); i-- > 0;) captions[i].Draw(CaptionColour(objects[i].label), mat);
  return canvas;
}

Picture DrawMatches(const Picture& query, std::span<const DrawnMatch> matches) {
  constexpr int kGap = 24;  // Has room for a caption.
  constexpr size_t kMaxLines = 36;
  const int count = static_cast<int>(matches.size());
  const int side = std::clamp(kDrawnQuerySide / std::max(1, count) - kGap, 200, 512);
  const Picture large = ResizeToFit(query, kDrawnQuerySide);
  std::vector<Picture> column;
  int column_height = 0;
  for (const DrawnMatch& match : matches)
    column_height += kGap + column.emplace_back(ResizeToFit(match.picture, side)).height;
  Picture canvas(large.width + (count > 0 ? kGap + side : 0), std::max(large.height, column_height),
                 3);
  cv::Mat mat = AsMat(canvas);
  mat = cv::Scalar::all(32);
  const cv::Rect in_query = Paste(large, {0, (canvas.height - large.height) / 2}, mat);
  std::vector<cv::Rect> places;
  for (int top = (canvas.height - column_height) / 2; const Picture& picture : column)
    top = places.emplace_back(Paste(picture, {large.width + kGap, top + kGap}, mat)).br().y;

  // The best goes on top.
  for (int i = count - 1; i >= 0; --i) {
    JoinPoints(InPixels(matches[i].in_query.points, in_query),
               InPixels(matches[i].in_picture.points, places[i]), kMaxLines / count,
               CaptionColour(i), mat);
    DrawSighting(matches[i].in_query, CaptionColour(i), mat(in_query));
    DrawSighting(matches[i].in_picture, CaptionColour(i), mat(places[i]));
  }
  for (int i = count - 1; i >= 0; --i) {
    const DrawnMatch& match = matches[i];
    DrawCaption(fmt::format("{}: {:.24}", match.rank, match.name), places[i], CaptionColour(i), 1,
                mat);
    // Each inside another corner, as outlines often coincide or touch.
    const std::vector<cv::Point> corners = InPixels(match.in_query.outline, in_query);
    if (corners.empty()) continue;
    const cv::Rect bounds = cv::boundingRect(corners);
    const cv::Point corner = 0.8 * corners[i % corners.size()] + 0.1 * (bounds.tl() + bounds.br());
    DrawCaption(std::to_string(match.rank), {corner, corner}, CaptionColour(i), 2, mat);
  }
  return canvas;
}

}  // namespace bocage::imaging
