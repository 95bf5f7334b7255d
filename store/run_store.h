#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bocage/storage/v1/records.pb.h"
#include "bocage/v1/training.pb.h"
#include "store/database.h"

namespace bocage::store {

using storage::v1::RunInput;

struct RunId {
  std::string collection;
  int number = 0;

  auto operator<=>(const RunId&) const = default;
};

// By task index.
using TaskResults = std::map<int, std::string>;

// Training runs. An unfinished run is its input and its results so far; an ended one is a summary.
class RunStore {
 public:
  explicit RunStore(const Database& database) : database_(database) {}

  StatusOr<std::map<RunId, RunInput>> Unfinished() const;
  StatusOr<TaskResults> GetResults(const RunId& run) const;
  StatusOr<std::optional<v1::TrainingRun>> FindEnded(const RunId& run) const;

  static void Start(const RunId& run, const RunInput& input, Batch& batch);
  static void PutResult(const RunId& run, int task, std::string result, Batch& batch);
  Status End(const RunId& run, const v1::TrainingRun& summary, Batch& batch) const;

 private:
  const Database& database_;
};

}  // namespace bocage::store
