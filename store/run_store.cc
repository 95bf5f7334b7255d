#include "store/run_store.h"

#include <utility>

#include "store/keys.h"
#include "store/records.h"

namespace bocage::store {
namespace {

std::string RunKey(Table table, const RunId& run) { return Key(table, run.collection, run.number); }

}  // namespace

StatusOr<std::map<RunId, RunInput>> RunStore::Unfinished() const {
  std::map<RunId, RunInput> runs;
  RETURN_IF_ERROR(database_.Scan(
      Key(Table::kRunInputs), [&](std::string_view key, std::string_view bytes) -> Status {
        const size_t slash = key.find('/');
        const RunId run{std::string(key.substr(0, slash)), ParseNumberInKey(key.substr(slash + 1))};
        ASSIGN_OR_RETURN(runs[run], ParseRecord<RunInput>(bytes));
        return OkStatus();
      }));
  return runs;
}

StatusOr<TaskResults> RunStore::GetResults(const RunId& run) const {
  TaskResults results;
  RETURN_IF_ERROR(database_.Scan(RunKey(Table::kTaskResults, run),
                                 [&](std::string_view task, std::string_view result) {
                                   results[ParseNumberInKey(task)] = result;
                                   return OkStatus();
                                 }));
  return results;
}

StatusOr<std::optional<v1::TrainingRun>> RunStore::FindEnded(const RunId& run) const {
  return FindRecord<v1::TrainingRun>(database_, RunKey(Table::kRuns, run));
}

void RunStore::Start(const RunId& run, const RunInput& input, Batch& batch) {
  batch.Put(RunKey(Table::kRunInputs, run), input.SerializeAsString());
}

void RunStore::PutResult(const RunId& run, int task, std::string result, Batch& batch) {
  batch.Put(RunKey(Table::kTaskResults, run) + NumberInKey(task), std::move(result));
}

Status RunStore::End(const RunId& run, const v1::TrainingRun& summary, Batch& batch) const {
  batch.Put(RunKey(Table::kRuns, run), summary.SerializeAsString());
  batch.Delete(RunKey(Table::kRunInputs, run));
  const std::string results = RunKey(Table::kTaskResults, run);
  return database_.Scan(results, [&](std::string_view task, auto) {
    batch.Delete(results + std::string(task));
    return OkStatus();
  });
}

}  // namespace bocage::store
