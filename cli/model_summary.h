// How `train` and `models` print a model.
#pragma once

#include <string_view>

#include "bocage/v1/common.pb.h"
#include "cli/output.h"

namespace bocage::cli {

std::string_view PresetName(const v1::Model& model);

Json AsJson(const v1::Model& model);

std::string EstimateInBrief(const v1::Model& model);

void PrintActive(const v1::Model& model, Output& output);
void PrintEstimate(const v1::Model& model, Output& output);

// Lists the pictures that were trained on under several labels.
void NoteConflicts(const v1::Model& model, Output& output);

// These print nothing for a model that cannot detect.
void PrintDetector(const v1::Model& model, Output& output);
void NoteUnseparated(const v1::Model& model, Output& output);

}  // namespace bocage::cli
