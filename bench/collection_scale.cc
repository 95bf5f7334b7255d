// A real database and coordinator, on one thread: adding against decoding alone, then restart time,
// memory, latency and accuracy as more real images, and then made-up ones, join the references.
//
//   bocage_collection_scale QUERIES REFERENCES DISTRACTORS MORE_DISTRACTORS NEW_DATABASE [SIZE...]
//
// A query's reference has the same path within its folder. SCALE_BACKBONE may name a backbone's
// folder.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <ctime>
#include <exception>

#include "bench/made_up_descriptors.h"
#include "bench/made_up_keypoints.h"
#include "bench/support.h"
#include "cli/commands/commands.h"
#include "cli/files.h"
#include "cli/image_files.h"
#include "core/features/backbone/extractor.h"
#include "core/features/feature.h"
#include "store/image_counts.h"
#include "store/image_store.h"

namespace bocage::bench {
namespace {

void Check(const Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

double CpuSecondsFor(const std::function<void()>& work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

// Each stage has a process of its own, so that none inherits another's memory or caches.
template <typename Stage>
void InFreshProcess(Stage stage) {
  std::fflush(stdout);
  if (fork() == 0) {
    stage();
    std::fflush(stdout);
    _exit(0);
  }
  int status = 0;
  if (wait(&status) < 0 || status != 0) throw std::runtime_error("a stage failed");
}

void TimeAdding(const std::string& photos, const cli::Common& common) {
  cli::Output output(/*json=*/false);
  const std::vector<cli::ImageFile> files = cli::FindImages({photos}, output);
  Check(cli::ReadImage(files.at(0).path).status());
  const double decoding = CpuSecondsFor([&] {
    for (const cli::ImageFile& file : files) Check(cli::ReadImage(file.path).status());
  });
  const auto add = [&] { Check(cli::Add({.paths = {photos}}, common, output)); };
  const double adding = CpuSecondsFor(add);
  const double again = CpuSecondsFor(add);
  fmt::print(
      "\nDecoding takes {:.2f} s; adding {:.1f} times that, and adding again {:.2f} times.\n\n",
      decoding, adding / decoding, again / decoding);
}

// Made-up images have ids of 55 bytes, a label and a key of metadata. Each shares the picture of a
// real distractor.
void Fill(const std::string& references, const cli::Common& common, int size) {
  constexpr int kImagesPerWrite = 2000;
  const auto database = store::Database::Open(common.database, store::Access::kWrite).value();
  const store::ImageStore images(*database, common.collection);
  const Extractor& similar = *FindExtractor(kSimilarFeature);
  const Extractor& keypoints = *FindExtractor(kKeypointsFeature);
  std::vector<store::ImageRecord> records;
  std::vector<similar::Descriptor> vectors;
  std::vector<keypoints::Keypoints> points;
  std::vector<store::StoredFeature> by_backbone;
  int count = 0;
  Check(images.ForEach([&](std::string_view id, const store::ImageRecord& record) {
    ++count;
    if (id.starts_with(references) || record.metadata().contains("year")) return OkStatus();
    records.push_back(record);
    vectors.push_back(
        Decode<similar::Descriptor>(images.GetFeature(similar.name, id)->bytes, id).value());
    points.push_back(
        Decode<keypoints::Keypoints>(images.GetFeature(keypoints.name, id)->bytes, id).value());
    if (auto feature = images.GetFeature(kBackboneFeature, id); feature.ok())
      by_backbone.push_back(*std::move(feature));
    return OkStatus();
  }));
  const MadeUpDescriptors descriptors(std::move(vectors));
  for (int start = count; start < size; start += kImagesPerWrite) {
    store::Batch batch;
    for (int i = start; i < std::min(size, start + kImagesPerWrite); ++i) {
      Random random(i, Purpose::kExampleOrder);
      store::ImageRecord record = records[i % records.size()];
      record.set_label(fmt::format("album {}", i / 1000));
      (*record.mutable_metadata())["year"] = std::to_string(2000 + i % 25);
      const std::string id =
          fmt::format("/mnt/archive/photographs/album-{:04}/picture-{:07}.jpg", i / 1000, i);
      images.Update(id, record, batch);
      images.PutFeature(similar.name, id, {similar.version, Encode(descriptors.At(i))}, batch);
      images.PutFeature(keypoints.name, id,
                        {keypoints.version, Encode(LookAlike(points[i % points.size()], random))},
                        batch);
      if (!by_backbone.empty())
        images.PutFeature(kBackboneFeature, id, by_backbone[i % by_backbone.size()], batch);
    }
    Check(store::UpdateCounts(*database, common.collection, store::ImageChanges::Of(batch).value(),
                              batch)
              .status());
    Check(database->Write(batch));
  }
}

void TimeSearching(const std::string& queries, const std::string& references,
                   const cli::Common& common) {
  cli::Output output(/*json=*/false);
  const std::vector<cli::ImageFile> files = cli::FindImages({queries}, output);
  const auto count = static_cast<double>(files.size());
  Check(cli::ReadImage(files.at(0).path).status());
  const Client client = cli::Connect(common, cli::Access::kRead).value();
  const double idle = ResidentBytes();
  const auto search = [&](const cli::ImageFile& file, const v1::SearchOptions& options) {
    return client.Search(FileQuery(cli::ReadFile(file.path).value()), options).value().result();
  };
  const double first = CpuSecondsFor([&] { search(files.back(), {}); });
  double right = 0;
  double same = 0;
  const double plain = CpuSecondsFor([&] {
    for (const cli::ImageFile& file : files) {
      const v1::Match best = search(file, {}).matches(0);
      if (best.image().id() != std::filesystem::path(references) / file.relative) continue;
      ++right;
      same += best.kinship() == v1::KINSHIP_SIMILAR ? 0 : 1;
    }
  });
  v1::SearchOptions copies;
  copies.mutable_copies();
  const double of_copies = CpuSecondsFor([&] {
    for (const cli::ImageFile& file : files) search(file, copies);
  });
  fmt::print("| {} | {:.1f} | {:.1f} | {:.1f} s | {:.0f} ms | {:.0f} ms | {:.0f} MB |\n",
             client.GetCollection().value().image_count(), 100 * right / count, 100 * same / count,
             first, 1000 * plain / count, 1000 * of_copies / count, (ResidentBytes() - idle) / 1e6);
}

void Run(const std::vector<std::string>& arguments, const std::string& backbone) {
  const std::string& queries = arguments[0];
  const std::string references = std::filesystem::canonical(arguments[1]);
  const cli::Common common{.database = arguments[4], .threads = 1};
  if (std::filesystem::exists(common.database))
    throw std::runtime_error(common.database + " exists");
  if (!backbone.empty()) {
    InFreshProcess([&] {
      dup2(STDERR_FILENO, STDOUT_FILENO);
      cli::Output output(/*json=*/false);
      Check(cli::SetBackbone({backbone}, common, output));
    });
  }
  InFreshProcess([&] { TimeAdding(arguments[2], common); });
  fmt::print(
      "| images | reference first, % | and called the same, % | first search | next ones | with "
      "`--copies` | memory |\n"
      "|--:|--:|--:|--:|--:|--:|--:|\n");
  for (const std::string& photos : {references, arguments[3]}) {
    InFreshProcess([&] {
      dup2(STDERR_FILENO, STDOUT_FILENO);  // Its summary is no row of the table.
      cli::Output output(/*json=*/false);
      Check(cli::Add({.paths = {photos}}, common, output));
    });
    InFreshProcess([&] { TimeSearching(queries, references, common); });
  }
  for (const std::string& size : std::span(arguments).subspan(5)) {
    InFreshProcess([&] { Fill(references, common, std::stoi(size)); });
    InFreshProcess([&] { TimeSearching(queries, references, common); });
  }
}

}  // namespace
}  // namespace bocage::bench

int main(int argc, char** argv) try {
  if (argc < 6)
    throw std::runtime_error(
        "usage: bocage_collection_scale QUERIES REFERENCES DISTRACTORS MORE_DISTRACTORS "
        "NEW_DATABASE [SIZE...]");
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread has started.
  const char* backbone = std::getenv("SCALE_BACKBONE");
  bocage::bench::Run({argv + 1, argv + argc}, backbone == nullptr ? "" : backbone);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
