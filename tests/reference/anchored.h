#pragma once

#include <span>
#include <vector>

#include "core/forest/anchored/anchor_samples.h"
#include "core/forest/anchored/refit.h"

namespace bocage::reference {

void Warp(const anchored::Source& source, const anchored::Sampling& sampling,
          const anchored::Box& box, Picture& grey);
void Relight(uint8_t* levels, const int8_t* noise, int count, int gain, int grain, int offset);

void Tally(const Picture& codes, const Picture* weights, anchored::Tallies& tallies);
void TakeRoots(const anchored::Grid<uint16_t>& tally, const anchored::Grid<float>& scale,
               anchored::Density& density);
void Pool(std::span<const anchored::Density> densities, anchored::Density* blurred,
          anchored::Density* peaks);

void Answer(std::span<const anchored::Query> queries, const anchored::PooledView& view,
            anchored::AnchorSet* answers);
// Takes each anchor down each tree on its own.
std::vector<anchored::Hit> Walk(const anchored::Grove& grove, const anchored::PooledView& view);
void AddScores(const anchored::Grove& grove, std::span<const anchored::Hit> hits, float share,
               std::span<float> scores);

void Transpose(std::span<anchored::AnchorSet, anchored::kBlockSize> block);
void CountBits(const uint64_t* answers, std::span<const int> samples,
               std::span<uint16_t, anchored::kBlockSize> counts);
void Learn(std::span<const anchored::Hit> hits, int label, anchored::StepSize step, int lines,
           anchored::WeightLine* weights);

}  // namespace bocage::reference
