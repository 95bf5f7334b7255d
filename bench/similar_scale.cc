// Compares the index of similar images with Faiss and hnswlib on one thread, a query at a time.
// Queries are random variants of the photos. The collections are made up from other variants, as
// made_up_descriptors.h says. Recall is against Faiss's exact float scan. The photos should be in
// colour, as the peers do not know how to compare a grey picture with a coloured one.
//
//   OPENBLAS_NUM_THREADS=1 bocage_similar_scale PHOTO_FOLDER [SIZE...]
#include <faiss/IndexFlat.h>
#include <faiss/IndexIVF.h>
#include <faiss/impl/IDSelector.h>
#include <faiss/index_factory.h>
#include <fmt/core.h>
#include <hnswlib/hnswlib.h>
#include <malloc.h>

#include <cmath>
#include <exception>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "bench/made_up_descriptors.h"
#include "bench/support.h"
#include "core/features/similar/index.h"

// From <omp.h>, which clang-tidy cannot find among GCC's headers.
extern "C" void omp_set_num_threads(int count);

namespace bocage::bench {
namespace {

using similar::Descriptor;
using similar::kDimensions;
using Rows = std::vector<int64_t>;

constexpr int kParents = 4000;
constexpr int kQueries = 40;
constexpr int kFew = 10;
constexpr int kMany = similar::Index::kReranked;
constexpr int kFilterStep = 100;  // The filter allows one row in so many.
// Beyond this size, the peers that are slow to build would take many minutes.
constexpr size_t kMaxForSlowPeers = 100'000;

struct Collection {
  Collection(const MadeUpDescriptors& source, size_t size) : allowed(size) {
    descriptors.reserve(size);
    floats.reserve(size * kDimensions);
    for (size_t row = 0; row < size; ++row) {
      const similar::Vector& vector = descriptors.emplace_back(source.At(row)).vector;
      floats.insert(floats.end(), vector.begin(), vector.end());
      allowed[row] = row % kFilterStep == 0;
    }
  }

  size_t CountDistinct() const {
    std::vector<size_t> hashes;
    hashes.reserve(descriptors.size());
    for (const Descriptor& descriptor : descriptors) {
      hashes.push_back(std::hash<std::string_view>()(
          {reinterpret_cast<const char*>(descriptor.vector.data()), kDimensions}));
    }
    std::ranges::sort(hashes);
    return hashes.size() - std::ranges::unique(hashes).size();
  }

  std::vector<Descriptor> descriptors;
  std::vector<float> floats;
  std::vector<bool> allowed;
};

// A built index, which the function owns.
using Search = std::function<Rows(const Descriptor& query, int k, bool filtered)>;

std::vector<float> FloatsOf(const Descriptor& descriptor) {
  return {descriptor.vector.begin(), descriptor.vector.end()};
}

Search BuildOurs(const Collection& collection, bool diffuse) {
  const auto index = std::make_shared<similar::Index>();
  for (Row row = 0; row < collection.descriptors.size(); ++row) {
    index->Put(row, collection.descriptors[row]);
  }
  return [index, diffuse, &collection](const Descriptor& query, int k, bool filtered) {
    const RowFilter filter = filtered ? RowFilter(&collection.allowed) : RowFilter();
    Rows rows;
    for (const ScoredRow& match :
         diffuse ? index->Nearest(query, k, filter) : index->NearestByDistance(query, k, filter)) {
      rows.push_back(match.row);
    }
    return rows;
  };
}

// For a peer that takes no filter: asks for many, and keeps those that are allowed.
Search FilteringAfterwards(const Search& search) {
  return [search](const Descriptor& query, int k, bool filtered) {
    Rows rows = search(query, filtered ? kMany : k, false);
    if (filtered) std::erase_if(rows, [](int64_t row) { return row % kFilterStep != 0; });
    rows.resize(k, -1);
    return rows;
  };
}

struct FaissFilter : faiss::IDSelector {
  bool is_member(int64_t row) const override { return row % kFilterStep == 0; }
};

Search BuildFaiss(const Collection& collection, const std::string& recipe) {
  const std::shared_ptr<faiss::Index> index(faiss::index_factory(kDimensions, recipe.c_str()));
  const int64_t size = std::ssize(collection.descriptors);
  index->train(std::min<int64_t>(size, 40'000), collection.floats.data());
  index->add(size, collection.floats.data());
  return [index](const Descriptor& query, int k, bool filtered) {
    FaissFilter filter;
    faiss::SearchParametersIVF parameters;
    parameters.sel = filtered ? &filter : nullptr;
    parameters.nprobe = 32;
    const bool has_lists = dynamic_cast<faiss::IndexIVF*>(index.get()) != nullptr;
    std::vector<float> distances(k);
    Rows rows(k);
    index->search(1, FloatsOf(query).data(), k, distances.data(), rows.data(),
                  filtered || has_lists ? &parameters : nullptr);
    return rows;
  };
}

Search BuildHnswlib(const Collection& collection, bool with_graph) {
  const size_t size = collection.descriptors.size();
  const auto space = std::make_shared<hnswlib::L2Space>(kDimensions);
  std::shared_ptr<hnswlib::AlgorithmInterface<float>> index;
  if (with_graph) {
    const auto graph = std::make_shared<hnswlib::HierarchicalNSW<float>>(
        space.get(), size, /*M=*/16, /*ef_construction=*/100);
    graph->setEf(128);
    index = graph;
  } else {
    index = std::make_shared<hnswlib::BruteforceSearch<float>>(space.get(), size);
  }
  for (size_t row = 0; row < size; ++row) {
    index->addPoint(&collection.floats[row * kDimensions], row);
  }
  return FilteringAfterwards([space, index](const Descriptor& query, int k, bool) {
    Rows rows;
    for (const auto& [distance, row] : index->searchKnnCloserFirst(FloatsOf(query).data(), k)) {
      rows.push_back(static_cast<int64_t>(row));
    }
    return rows;
  });
}

double HeapBytes() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

// The answers to all the queries.
struct TimedSearch {
  TimedSearch(const Search& search, std::span<const Descriptor> queries, int k, bool filtered) {
    std::vector<double> times;
    for (const Descriptor& query : queries) {
      times.push_back(SecondsFor([&] { answers.push_back(search(query, k, filtered)); }));
    }
    std::ranges::sort(times);
    median_ms = 1000 * times[times.size() / 2];
  }

  std::string Against(const TimedSearch& exact) const {
    double recall = 0;
    for (size_t i = 0; i < answers.size(); ++i) {
      const auto found = std::ranges::count_if(exact.answers[i], [&](int64_t row) {
        return std::ranges::find(answers[i], row) != answers[i].end();
      });
      recall += static_cast<double>(found) / static_cast<double>(answers[i].size());
    }
    return fmt::format("{:.2f} | {:.1f} | {:.3f}", median_ms, exact.median_ms / median_ms,
                       recall / static_cast<double>(answers.size()));
  }

  std::vector<Rows> answers;
  double median_ms;
};

void Compare(const Collection& collection, std::span<const Descriptor> queries) {
  const size_t size = collection.descriptors.size();
  fmt::print("\n### {} images, {} of them distinct\n\n", size, collection.CountDistinct());
  fmt::print(
      "| index | build, s | bytes an image | {0} nearest, ms | speed-up | recall "
      "| {1} nearest, ms | speed-up | recall | {0} among 1 in {2}, ms | speed-up | recall |\n"
      "|---|---|---|---|---|---|---|---|---|---|---|---|\n",
      kFew, kMany, kFilterStep);

  std::vector<TimedSearch> exact;  // Those of the first index.
  const auto measure = [&](const std::string& name, const std::function<Search()>& build) {
    const double heap = HeapBytes();
    Search search;
    const double seconds = SecondsFor([&] { search = build(); });
    const double bytes = (HeapBytes() - heap) / static_cast<double>(size);
    const std::vector<TimedSearch> timed{{search, queries, kFew, false},
                                         {search, queries, kMany, false},
                                         {search, queries, kFew, true}};
    if (exact.empty()) exact = timed;
    fmt::print("| {} | {:.2f} | {:.0f} | {} | {} | {} |\n", name, seconds, bytes,
               timed[0].Against(exact[0]), timed[1].Against(exact[1]), timed[2].Against(exact[2]));
    std::fflush(stdout);
  };

  const std::string lists = fmt::format("IVF{},SQ8", std::lround(std::sqrt(size)));
  measure("Faiss Flat", [&] { return BuildFaiss(collection, "Flat"); });
  measure("Bocage, scan", [&] { return BuildOurs(collection, false); });
  measure("Bocage, scan and diffusion", [&] { return BuildOurs(collection, true); });
  // A second exact float scan, since that of Debian's Faiss is slow for one query.
  measure("hnswlib, scan", [&] { return BuildHnswlib(collection, false); });
  measure("Faiss " + lists, [&] { return BuildFaiss(collection, lists); });
  if (size > kMaxForSlowPeers) return;
  for (const std::string recipe : {"SQ8", "PQ128x4fs"}) {
    measure("Faiss " + recipe, [&] { return FilteringAfterwards(BuildFaiss(collection, recipe)); });
  }
  measure("hnswlib, graph", [&] { return BuildHnswlib(collection, true); });
}

void Run(const char* folder, std::span<char*> size_words) {
  std::vector<size_t> sizes;
  for (const char* word : size_words) sizes.push_back(std::max<size_t>(std::stoul(word), 1000));
  if (sizes.empty()) sizes = {10'000, 100'000, 1'000'000};

  omp_set_num_threads(1);
  const std::vector<FiledPicture> photos = ReadPictures(folder);
  Random random(1, Purpose::kView);
  const auto describe_variants = [&](int count) {
    std::vector<Descriptor> descriptors(count);
    for (Descriptor& descriptor : descriptors) {
      descriptor =
          Descriptor::Of(RandomVariant(photos[random.Below(photos.size())].picture, random));
    }
    return descriptors;
  };
  const MadeUpDescriptors source(describe_variants(kParents));
  const std::vector<Descriptor> queries = describe_variants(kQueries);
  for (const size_t size : sizes) Compare(Collection(source, size), queries);
}

}  // namespace
}  // namespace bocage::bench

int main(int argc, char** argv) try {
  if (argc < 2) throw std::runtime_error("usage: PHOTO_FOLDER [SIZE...]");
  bocage::bench::Run(argv[1], std::span(argv, argc).subspan(2));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
