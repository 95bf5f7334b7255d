#include <algorithm>
#include <utility>

#include "cli/audit/checks.h"
#include "cli/audit/report.h"
#include "cli/backbone_folder.h"
#include "cli/commands/batches.h"
#include "cli/html.h"
#include "cli/temporary_folder.h"
#include "cli/text.h"

namespace bocage::cli {
namespace {

// Counts the images that can be read, and reports the others and the blank ones.
StatusOr<StoredSet> StoreDataSet(const Client& client, const DataSet& data, AuditReport& report) {
  std::map<std::string, StatusOr<v1::AddImageResult>> results;
  Remarks repeated;  // They say what `results` does.
  Output quiet(repeated);
  const auto keep = [&](const ImageFile& /*file*/, const std::string& id, const auto& result) {
    results.emplace(id, result);
  };
  RETURN_IF_ERROR(
      AddFiles(client, {.images = data.images}, {}, FolderLabels::kReplace, quiet, keep).status());

  StoredSet set{client};
  for (const std::string& label : data.empty_classes) report.classes[label] = {};
  for (const ImageFile& file : data.images) {
    const StatusOr<v1::AddImageResult>& result = results.at(file.id);
    for (const auto& [label, count] : CountLabels(file))
      report.classes[label][file.subset] += result.ok() ? count : 0;
    if (!result.ok()) {
      report.findings[Fault::kUnreadable].push_back(
          {.images = {{&file, MessageOf(result.status())}}});
      continue;
    }
    set.by_id[file.id] = &file;
    ++report.images[file.subset];
    if (result->blank()) report.findings[Fault::kOutlier].push_back({.images = {{&file, "blank"}}});
  }
  return set;
}

// Broken links and faulty annotations. Reading an annotation also finds its image unreadable.
void AddListingFailures(const std::vector<std::string>& failures, AuditReport& report) {
  const std::set<const ImageFile*> unreadable = report.ImagesWith({Fault::kUnreadable});
  for (const std::string& failure : failures) {
    const auto is_named = [&](const ImageFile* file) {
      return failure.find(": " + file->Name() + ": ") != std::string::npos;
    };
    if (std::ranges::none_of(unreadable, is_named))
      report.findings[Fault::kUnreadable].push_back({.detail = failure});
  }
}

Status RunChecks(const DataSet& data, const AuditOptions& options, int threads, AuditReport& report,
                 Output& output) {
  ASSIGN_OR_RETURN(const auto folder, TemporaryFolder::Create());
  const Common common = {.database = folder->path(), .threads = threads};
  ASSIGN_OR_RETURN(auto backbone, ReadBackbone(options.backbone, common));
  ASSIGN_OR_RETURN(const Client client, Connect(common, Access::kCreate, /*with_worker=*/true));
  RETURN_IF_ERROR(SendBackbone(client, std::move(backbone), common, output));
  ASSIGN_OR_RETURN(const StoredSet set, StoreDataSet(client, data, report));
  RETURN_IF_ERROR(CheckCopies(set, report));
  ASSIGN_OR_RETURN(const v1::Estimate estimate, CheckLabels(set, report, output));
  RETURN_IF_ERROR(CheckOutliers(set, /*has_model=*/estimate.image_count() > 0, report));
  CheckClasses(estimate, report);
  return OkStatus();
}

}  // namespace

Status Audit(const AuditOptions& options, const Common& common, Output& output) {
  RETURN_IF_ERROR(CheckReportPath(options.report));
  Remarks remarks;
  Output listing_output(remarks);
  const StatusOr<DataSet> data = ListDataSet(options, listing_output);
  if (!data.ok()) {
    for (const std::string& note : remarks.notes) output.Note(note);
    for (const std::string& failure : remarks.failures) output.Fail(failure);
    return data.status();
  }
  AuditReport report{.source = AsText(options.path),
                     .has_boxes = data->has_boxes,
                     .notes = std::move(remarks.notes)};
  RETURN_IF_ERROR(RunChecks(*data, options, common.threads, report, output));
  AddListingFailures(remarks.failures, report);
  PrintAudit(report, output);
  return WriteReport(options.report, AuditPage(report), output);
}

}  // namespace bocage::cli
