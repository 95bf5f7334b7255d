// Times each kernel on every vector target, and prints its speed as a multiple of its scalar
// reference's in the same run. Takes Google Benchmark's flags.
#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <hwy/targets.h>

#include <functional>
#include <numeric>

#include "core/features/signature/levenshtein.h"
#include "core/image/edges.h"
#include "core/image/filters.h"
#include "core/image/resample.h"
#include "core/learners/codes/pixel_coder.h"
#include "core/learners/paper/grower.h"
#include "tests/reference/anchored.h"
#include "tests/reference/codes.h"
#include "tests/reference/detection.h"
#include "tests/reference/fisher.h"
#include "tests/reference/keypoints.h"
#include "tests/reference/paper.h"
#include "tests/reference/signature.h"
#include "tests/reference/similar.h"
#include "tests/reference/strings.h"
#include "tests/support/anchored_scene.h"

namespace bocage {
namespace {

using benchmark::DoNotOptimize;

struct Kernel {
  std::string name;
  std::function<void()> reference;
  std::function<void()> fast;
};

// For a kernel that has the same signature as its reference.
template <typename Function, typename Call>
Kernel Pair(const std::string& name, Function reference, Function fast, Call call) {
  return {name, [=] { call(reference); }, [=] { call(fast); }};
}

// What the kernels of the paper's forest work on: a picture of 128 by 128.
struct PaperData {
  PaperData() {
    example.Assign(tree, grey, 0);
    // A few answers leave a vertex with few pixels.
    paper::PixelSet domain{};
    for (int i = 0; i < 30; ++i) domain.Insert(random.Between(70, 90), random.Between(50, 70));
    TraceOutline(domain, vertex);
  }

  Random random = test::Seeded(1);
  Picture grey = test::Blobs(paper::kSide, paper::kSide, 1, random);
  CodeTree tree = CodeTree::Fit({&grey, 1}, CodeTree::kPaperTolerance, random);
  PaddedGrey padded{grey};
  Picture codes = CodePixels(tree, grey);
  paper::CodedExample example{};
  std::vector<paper::Relation> relations = paper::DrawRelations(0, 0);
  std::vector<uint16_t> yes = std::vector<uint16_t>(relations.size());
  paper::CodeSets sets{};
  paper::Outline outline{};
  paper::Outline vertex{};
};

std::vector<Kernel> FisherKernels() {
  constexpr int kPatches = 32;
  constexpr int kDepth = 72;
  static const std::vector<int16_t> left(kPatches * kDepth, 3);
  static const std::vector<int16_t> right(kDepth * fisher::kDimensions, 5);
  static const PackedMatrix packed(kDepth, fisher::kDimensions, [](int, int) { return 5; });
  static std::vector<int32_t> product(kPatches * fisher::kDimensions);
  return {{"project 32 patches",
           [] {
             DoNotOptimize(reference::Multiply(left, right, kPatches, kDepth, fisher::kDimensions));
           },
           [] { Multiply(left.data(), kPatches, kDepth, packed, product.data()); }}};
}

std::vector<Kernel> PaperKernels() {
  static PaperData data;
  static const paper::PixelSet& set = data.example.sets[5];
  return {
      {"code 128x128 pixels", [] { DoNotOptimize(reference::CodePixels(data.tree, data.grey)); },
       [] { CodePixels(data.tree, data.padded, data.codes); }},
      {"split pixels by code", [] { reference::SplitByCode(data.codes, data.sets); },
       [] { paper::SplitByCode(data.codes, data.sets); }},
      {"update a domain in each of 16 sectors",
       [] {
         for (const paper::Sector sector : paper::kSectors) {
           DoNotOptimize(reference::Intersect(set, reference::FindViewers(set, sector)));
         }
       },
       [] {
         for (const paper::Sector sector : paper::kSectors) {
           FindViewers(set, sector, data.sets[0]);
           Narrow(set, data.sets[0], data.sets[1]);
         }
       }},
      {"trace an outline", [] { DoNotOptimize(reference::TraceOutline(set)); },
       [] { TraceOutline(set, data.outline); }},
      Pair("answer 100 queries", reference::CountAnswers, paper::CountAnswers,
           [](auto count) {
             count(data.vertex, data.relations, data.example.limits.data(), data.yes.data());
           }),
  };
}

// A view of 128 by 128, a grove, and 20 classes.
struct AnchoredData : test::AnchoredScene {
  AnchoredData() : AnchoredScene(20) {
    FindEdges(padded, directions, strengths);
    scale.fill(100);
    std::iota(subsample.begin(), subsample.end(), 0);
  }

  const FixedAffine sampling = {0, 0, 90'000, 9'000, -9'000, 70'000};
  const Rect box = {0, 0, 128, 128};
  PaddedGrey padded{view.grey};
  Picture canvas = view.grey;
  Picture directions;
  Picture strengths;
  std::vector<int8_t> noise = std::vector<int8_t>(canvas.pixels.size());
  anchored::CellHistograms histograms{};
  anchored::Grid<float> scale{};
  std::vector<anchored::Density> densities{2 * anchored::channel::kAll};
  std::array<anchored::AnchorSet, anchored::kBlockSize> block{};
  std::vector<int> subsample = std::vector<int>(255);
  std::array<uint16_t, anchored::kBlockSize> counts{};
  anchored::Walker walker;
  std::vector<LeafHit> hits = reference::Walk(grove, pooled);
  std::vector<float> scores = std::vector<float>(20);
  std::vector<WeightLine> weights = std::vector<WeightLine>(2 * grove.CountLeaves());
  anchored::Grid<uint16_t> leaves{};
  detector::Level level =
      detector::SceneScanner().Scan(anchored::ChannelModel::Fit(settings.spec, {view.grey}, 0),
                                    grove, detector::RotatedScene(Pyramid(view.grey)), 4);
  std::vector<int8_t> patches = std::vector<int8_t>(grove.CountLeaves() * detector::kVotePatchArea);
  std::vector<float> exact_patches = std::vector<float>(patches.size());
  std::vector<float> rates = std::vector<float>(grove.CountLeaves());
  detector::Accumulator<float> changes{level};
};

std::vector<Kernel> AnchoredKernels() {
  static AnchoredData data;
  return {
      Pair("warp a view", reference::Warp, Warp,
           [](auto warp) { warp(data.source, data.sampling, data.box, data.canvas); }),
      Pair("relight a view", reference::Relight, Relight,
           [](auto relight) {
             relight(data.canvas.Row(0), data.noise.data(), 128 * 128, 64, 9, 0);
           }),
      {"find edges", [] { reference::FindEdges(data.view.grey, data.directions, data.strengths); },
       [] { FindEdges(data.padded, data.directions, data.strengths); }},
      Pair("count codes by cell", reference::SumByCell, anchored::SumByCell,
           [](auto sum) { sum(data.directions, nullptr, data.histograms); }),
      Pair("sum edges by cell", reference::SumByCell, anchored::SumByCell,
           [](auto sum) { sum(data.directions, &data.strengths, data.histograms); }),
      Pair("take square roots of counts", reference::TakeRoots, anchored::TakeRoots,
           [](auto take) { take(data.histograms[0], data.scale, data.densities[0]); }),
      Pair("pool 143 channels", reference::Pool, anchored::Pool,
           [](auto pool) {
             pool({&data.pooled.at(0, anchored::Pooling::kCell), anchored::channel::kAll},
                  data.densities.data(), &data.densities[anchored::channel::kAll]);
           }),
      {"walk a grove at 256 anchors",
       [] { DoNotOptimize(reference::Walk(data.grove, data.pooled)); },
       [] { data.walker.Walk(data.grove, data.pooled); }},
      Pair("add a grove's scores", reference::AddScores, anchored::AddScores,
           [](auto add) { add(data.grove.weights, data.hits, 1, data.scores); }),
      Pair("transpose 64 answers", reference::Transpose, anchored::Transpose,
           [](auto transpose) { transpose(data.block); }),
      Pair("count 64 candidates' answers", reference::CountBits, anchored::CountBits,
           [](auto count) { count(data.samples.answers(0), data.subsample, data.counts); }),
      Pair("refit on one view", reference::FitView, FitView,
           [](auto learn) { learn(data.hits, 3, {1e-4F, 1e-4F}, 2, data.weights.data()); }),
      {"number a tree's leaves at 256 anchors",
       [] {
         DoNotOptimize(
             reference::NumberLeaves(data.grove.dictionary, data.grove.trees[1], data.pooled));
       },
       [] { data.walker.NumberLeaves(data.grove.trees[1], data.leaves); }},
      {"count the votes of 32x32 cells",
       [] { DoNotOptimize(reference::CountVotes(data.level, data.patches.data())); },
       [] { DoNotOptimize(CountVotes(data.level, data.patches.data())); }},
      Pair("change those votes", reference::ChangeVotes, detector::ChangeVotes,
           [](auto change) {
             change(data.level, data.changes, data.rates, data.exact_patches.data());
           }),
  };
}

// A picture of 384 by 256, and a collection.
struct SignatureData {
  Random random = test::Seeded(2);
  Plane fine = reference::AsPlane(test::Noise(384, 256, 1, random));
  Plane coarse = reference::Reduce(fine);
  Plane result;
  std::vector<Peak> peaks;
  std::vector<Histogram> histograms{1000};
  std::vector<uint32_t> distances = std::vector<uint32_t>(histograms.size());
  Picture colour = test::Noise(384, 256, 3, random);
  Picture grey;
  const CostTable& costs = Costs::Hamming().levenshtein.masks;
  Signature signature = Signature::Of(colour);
  std::span<const Symbol> query = std::span(signature.strings[0]).first(500);
  std::span<const Symbol> other = std::span(signature.strings[0]).last(500);
  LevenshteinQuery prepared{query, costs};
};

std::vector<Kernel> SignatureKernels() {
  static SignatureData data;
  return {
      {"make 384x256 pixels grey", [] { DoNotOptimize(reference::ToGrey(data.colour)); },
       [] { ToGrey(data.colour, data.grey); }},
      {"reduce 384x256 pixels", [] { DoNotOptimize(reference::Reduce(data.fine)); },
       [] { Reduce(data.fine, data.result); }},
      {"measure contrast",
       [] { DoNotOptimize(reference::MeasureContrast(data.fine, data.coarse)); },
       [] { MeasureContrast(data.fine, data.coarse, data.result); }},
      {"enhance contrast",
       [] { DoNotOptimize(reference::Enhance(data.fine, data.coarse, data.coarse)); },
       [] { Enhance(data.fine, data.coarse, data.coarse, data.result); }},
      {"find peaks", [] { DoNotOptimize(reference::FindPeaks(data.fine, 0)); },
       [] { FindPeaks(data.fine, 0, data.peaks); }},
      {"Levenshtein distance of 500 points",
       [] { DoNotOptimize(reference::LevenshteinCost(data.query, data.other, data.costs)); },
       [] { DoNotOptimize(data.prepared.Cost(data.other)); }},
      {"1,000 histogram distances",
       [] {
         for (const Histogram& other : data.histograms) {
           DoNotOptimize(reference::HistogramDistance(data.histograms[0], other));
         }
       },
       [] { HistogramDistances(data.histograms[0], data.histograms, data.distances); }},
  };
}

struct SearchData {
  SearchData() {
    space.Build(plane);
    blobs = space.Strongest(keypoints::kDiscsAtOnce);
    keypoints::MeasureDiscs(space, blobs, discs.data());
    odds = keypoints::Project(discs[0].harmonics);
    code = keypoints::WeightedCode::Of(odds);
    for (keypoints::BinaryCode& each : codes) {
      each = code.code ^ random.Next() >> keypoints::Postings::kShardBits;
      postings.Add(each, {});
    }
    postings.SettleSome();
  }

  Random random = test::Seeded(3);
  Picture grey = test::Noise(384, 256, 1, random);
  Plane plane = reference::Resample(grey, 222, 148);
  Plane finer = reference::Blur(plane, 1);
  Plane result;
  std::vector<Pixel> maxima;
  keypoints::ScaleSpace space;
  std::vector<keypoints::Blob> blobs;
  std::array<keypoints::Disc, keypoints::kDiscsAtOnce> discs{};
  keypoints::BitOdds odds{};
  keypoints::WeightedCode code{};
  std::vector<keypoints::BinaryCode> codes = std::vector<keypoints::BinaryCode>(1000);
  keypoints::Postings postings;
  std::vector<keypoints::Neighbour> neighbours;
  std::vector<similar::Vector> vectors{1000};
  std::vector<uint32_t> distances = std::vector<uint32_t>(vectors.size());
};

std::vector<Kernel> SearchKernels() {
  static SearchData data;
  return {
      {"1,000 descriptor distances",
       [] {
         for (const similar::Vector& other : data.vectors)
           DoNotOptimize(reference::SquaredDistance(data.vectors[0], other));
       },
       [] { similar::MeasureDistances(data.vectors[0], data.vectors, data.distances.data()); }},
      {"resample for alignment", [] { DoNotOptimize(reference::Resample(data.grey, 222, 148)); },
       [] { Resample(data.grey, 222, 148, data.result); }},
      {"blur a level", [] { DoNotOptimize(reference::Blur(data.plane, 1.4)); },
       [] { Blur(data.plane, 1.4, data.result); }},
      {"take the Hessian of a level",
       [] { DoNotOptimize(reference::HessianResponse(data.plane, 1)); },
       [] { keypoints::HessianResponse(data.plane, 1, data.result); }},
      {"find its maxima",
       [] { DoNotOptimize(reference::FindMaxima(data.finer, data.plane, data.finer, 0, 3)); },
       [] { keypoints::FindMaxima(data.finer, data.plane, data.finer, 0, 3, data.maxima); }},
      {"measure 16 discs",
       [] {
         for (const keypoints::Blob& blob : data.blobs)
           DoNotOptimize(reference::MeasureDisc(data.space, blob));
       },
       [] { keypoints::MeasureDiscs(data.space, data.blobs, data.discs.data()); }},
      Pair("project a disc", reference::Project, keypoints::Project,
           [](auto project) { DoNotOptimize(project(data.discs[0].harmonics)); }),
      {"match 1,000 codes",
       [] {
         DoNotOptimize(reference::FindCodes(data.codes, data.odds, {&data.code.code, 1}, 12, 8));
       },
       [] {
         data.neighbours.clear();
         data.postings.Find(data.code, {&data.code.code, 1}, 12, 8, data.neighbours);
       }},
  };
}

void Register(const std::string& name, int64_t target, const std::function<void()>& work) {
  benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State& state) {
    hwy::SetSupportedTargetsForTest(target);
    while (state.KeepRunning()) work();
  })->Unit(benchmark::kMicrosecond);
}

// Prints a Markdown table. A kernel's reference runs first.
class RatioReporter final : public benchmark::BenchmarkReporter {
 public:
  explicit RatioReporter(std::vector<int64_t> targets) : targets_(std::move(targets)) {}

  bool ReportContext(const Context& /*context*/) override {
    fmt::print("| kernel | reference |");
    for (const int64_t target : targets_) fmt::print(" {} |", hwy::TargetName(target));
    fmt::print("\n|---|");
    for (size_t i = 0; i <= targets_.size(); ++i) fmt::print("--:|");
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    const std::string name = runs.front().benchmark_name();
    const double time = runs.front().GetAdjustedCPUTime();
    if (name.ends_with("/reference")) {
      reference_time_ = time;
      fmt::print("\n| {} | {:.1f} µs |", name.substr(0, name.rfind('/')), time);
    } else {
      fmt::print(" {:.1f}× |", reference_time_ / time);
    }
  }

  void Finalize() override { fmt::print("\n"); }

 private:
  std::vector<int64_t> targets_;
  double reference_time_ = 0;
};

}  // namespace
}  // namespace bocage

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  const std::vector<int64_t> targets = hwy::SupportedAndGeneratedTargets();
  for (const auto& kernels :
       {bocage::PaperKernels(), bocage::AnchoredKernels(), bocage::FisherKernels(),
        bocage::SignatureKernels(), bocage::SearchKernels()}) {
    for (const bocage::Kernel& kernel : kernels) {
      bocage::Register(kernel.name + "/reference", 0, kernel.reference);
      for (const int64_t target : targets) {
        bocage::Register(kernel.name + "/" + hwy::TargetName(target), target, kernel.fast);
      }
    }
  }
  bocage::RatioReporter reporter(targets);
  benchmark::RunSpecifiedBenchmarks(&reporter);
}
