// How indexing scales with workers. The images are stored first, so a job is the indexing alone.
//
//   bocage_indexing_scaling FOLDER real [IMAGES]
//   bocage_indexing_scaling FOLDER simulated [IMAGES [WORKERS [MS_AN_IMAGE]]]
//
// Simulated workers fetch their pictures, and then sleep in place of computing.
#include <cstdio>
#include <ctime>
#include <mutex>
#include <thread>
#include <utility>

#include "bench/simulation.h"
#include "bench/support.h"
#include "cli/process.h"
#include "core/features/indexing_task.h"

namespace bocage::bench {
namespace {

using cluster::v1::Task;
using worker::TaskResources;
using Computation = decltype(worker::Options::compute);

// Stores the served files over and over, unindexed.
void AddUnindexed(const Served& served, const Client& client, int count) {
  constexpr int kImagesPerCall = 256;
  std::vector<v1::NewImage> images;
  for (int i = 0; i < count; ++i) {
    images.emplace_back().set_id(std::to_string(i));
    images.back().set_content(served.files()[i % served.files().size()]);
    if (images.size() == kImagesPerCall || i + 1 == count)
      client.AddImages(std::exchange(images, {}), /*index_later=*/true).value();
  }
}

struct Job {
  double seconds;
  double processor_seconds;  // Of the whole process.
};

Job Index(const Served& served, int images, int workers, const Computation& compute) {
  // Each worker holds its first task until all the images are stored.
  std::atomic<bool> is_started = false;
  const Crowd crowd(served, workers, [&](const Task& task, const TaskResources& resources) {
    is_started.wait(false);
    return compute(task, resources);
  });
  const Client client(served.address(), fmt::format("workers-{}", workers));
  AddUnindexed(served, client, images);
  v1::ReindexRequest request;
  request.set_unindexed_only(true);
  const std::clock_t start = std::clock();
  const double seconds = SecondsFor([&] {
    is_started = true;
    is_started.notify_all();
    client.Reindex(nullptr, request).value();
  });
  return {seconds, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC};
}

void RunReal(const Served& served, int images) {
  std::puts(
      "| workers | images a second | speed-up | ms an image, computing | all else |\n"
      "|--:|--:|--:|--:|--:|");
  double alone = 0;
  for (const int workers : {1, 2}) {
    BusyTime busy;
    const Job job = Index(served, images, workers, [&](const Task& task, const auto& resources) {
      const double start = ThreadSeconds();
      StatusOr<std::string> result = worker::Compute(task, resources);
      busy.Add(task, ThreadSeconds() - start);
      return result;
    });
    if (workers == 1) alone = job.seconds;
    fmt::print("| {} | {:.0f} | {:.2f} | {:.2f} | {:.2f} |\n", workers, images / job.seconds,
               alone / job.seconds, 1000 * busy.seconds() / images,
               1000 * (job.processor_seconds - busy.seconds()) / images);
  }
}

void RunSimulated(const Served& served, int images, int workers, double milliseconds) {
  std::once_flag computed;
  std::vector<std::string> features;  // Of one real picture.
  BusyTime busy;
  const auto simulate = [&](const Task& task,
                            const TaskResources& resources) -> StatusOr<std::string> {
    const auto input = Decode<IndexingInput>(task.input(), "task").value();
    std::call_once(computed, [&] {
      Task first = task;
      first.set_input(Encode(IndexingInput{input.features, input.backbone, {input.pictures[0]}}));
      features =
          Decode<IndexingResult>(worker::Compute(first, resources).value(), "result")->pictures[0];
    });
    RETURN_IF_ERROR(resources.pictures(input.pictures).status());
    Sleeper sleeper;
    sleeper.Sleep(milliseconds / 1000 * static_cast<double>(input.pictures.size()));
    busy.Add(task, sleeper.seconds());
    return Encode(IndexingResult{std::vector(input.pictures.size(), features)});
  };
  const Job job = Index(served, images, workers, simulate);
  fmt::print(
      "| ms an image | images | tasks | s in all | images a second | % busy | cores used |\n"
      "|--:|--:|--:|--:|--:|--:|--:|\n| {} | {} | {} | {:.1f} | {:.0f} | {:.0f} | {:.2f} |\n",
      milliseconds, images, busy.tasks(), job.seconds, images / job.seconds,
      100 * busy.seconds() / workers / job.seconds, job.processor_seconds / job.seconds);
}

}  // namespace
}  // namespace bocage::bench

int main(int argc, char** argv) try {
  bocage::cli::TuneProcess();
  if (argc < 3) {
    fmt::print(stderr,
               "usage: bocage_indexing_scaling FOLDER real|simulated [IMAGES [WORKERS [MS]]]\n");
    return 2;
  }
  const auto number = [&](int i, int usual) { return argc > i ? std::stoi(argv[i]) : usual; };
  const bocage::bench::Served served(argv[1], 2);
  if (std::string_view(argv[2]) == "real") {
    bocage::bench::RunReal(served, number(3, 2000));
  } else {
    bocage::bench::RunSimulated(served, number(3, 20'000), number(4, 100), number(5, 40));
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
