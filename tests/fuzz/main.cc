// Adds these flags to libFuzzer's, which passes over any that start with two dashes:
//   --list          names the targets
//   --target=NAME   chooses one
//   --seeds=DIR     first writes its seeds there
#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <span>

#include "tests/fuzz/targets.h"

namespace bocage::fuzz {
namespace {

Target chosen;

void WriteSeeds(const std::filesystem::path& folder) {
  int number = 0;
  for (const std::string& seed : chosen.seeds()) {
    Require(chosen.run(seed), "a seed is accepted");
    std::ofstream(folder / ("seed-" + std::to_string(++number)), std::ios::binary) << seed;
  }
}

void Start(std::span<char*> arguments) {
  const auto has = [&](const std::string& flag) { return std::ranges::count(arguments, flag) > 0; };
  for (const std::vector<Target>& targets :
       {ModelTargets(), DetectorTargets(), BackboneTargets(), FeatureTargets(), InputTargets(),
        AnnotationTargets()}) {
    for (const Target& target : targets) {
      if (has("--list")) std::cout << target.name << '\n' << std::flush;
      if (has("--target=" + std::string(target.name))) chosen = target;
    }
  }
  if (has("--list")) std::_Exit(0);
  Require(chosen.run != nullptr, "--target names one of --list");
  for (const std::string_view argument : arguments) {
    if (argument.starts_with("--seeds=")) WriteSeeds(argument.substr(argument.find('=') + 1));
  }
}

}  // namespace
}  // namespace bocage::fuzz

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  bocage::fuzz::Start({*argv, static_cast<size_t>(*argc)});
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  bocage::fuzz::chosen.run({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
