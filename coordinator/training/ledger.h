#pragma once

#include <span>
#include <string>

#include "bocage/v1/training.pb.h"
#include "coordinator/catalog.h"
#include "coordinator/training/plan.h"
#include "store/run_store.h"

namespace bocage::coordinator {

std::string NameOf(const store::RunId& id);

// The writes that start and end a run, each of them atomic. Safe to use from many threads.
class Ledger {
 public:
  Ledger(store::Database& database, const Catalog& catalog)
      : database_(database), catalog_(catalog) {}

  // Finds the unfinished run that has this request's input, or else stores a new one.
  StatusOr<store::RunId> Register(const std::string& collection,
                                  const v1::CreateTrainingRunRequest& request);

  // Makes the model of a run that has every result, and ends the run with it.
  Status Publish(const store::RunId& id, const Plan& plan, const TaskResults& results,
                 v1::TrainingRun summary);

  // For a run that has no model.
  Status End(const store::RunId& id, const v1::TrainingRun& summary);

 private:
  StatusOr<RunInput> InputOf(const std::string& collection,
                             const v1::CreateTrainingRunRequest& request) const;
  StatusOr<std::optional<store::RunId>> FindSame(std::span<const store::RunId> unfinished,
                                                 const RunInput& input) const;
  Status Close(const store::RunId& id, const v1::TrainingRun& summary, store::Batch batch);

  store::Database& database_;
  const store::RunStore runs_{database_};
  const Catalog& catalog_;
};

}  // namespace bocage::coordinator
