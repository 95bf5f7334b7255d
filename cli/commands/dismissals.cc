#include <nlohmann/json.hpp>

#include "cli/commands/commands.h"
#include "cli/files.h"
#include "cli/input/image_file.h"
#include "cli/matches.h"
#include "cli/text.h"
#include "core/base/digest.h"

namespace bocage::cli {
namespace {

// A stored image or else any file, which may have been checked against the collection.
Status FindFile(const Client& client, const std::string& name, v1::Dismissal::File* file) {
  const StatusOr<v1::Image> stored = FindStored(client, name);
  if (stored.ok()) {
    file->set_id(stored->id());
    file->set_file_sha256(stored->file_sha256());
    return OkStatus();
  }
  if (!absl::IsNotFound(stored.status()) || !HasImageContent(name)) return stored.status();
  ASSIGN_OR_RETURN(const std::string content, ReadFile(name));
  file->set_id(DefaultId(name));
  file->set_file_sha256(Fingerprint(content));
  return OkStatus();
}

StatusOr<v1::Dismissal> FindPair(const Client& client, const DismissalOptions& options) {
  v1::Dismissal pair;
  RETURN_IF_ERROR(FindFile(client, options.first, pair.mutable_first()));
  RETURN_IF_ERROR(FindFile(client, options.second, pair.mutable_second()));
  return pair;
}

bool IsListedAs(const v1::Dismissal& pair, const DismissalOptions& options) {
  const auto has_name = [](const v1::Dismissal::File& file, const std::string& name) {
    return file.id() == AsText(name) || file.id() == DefaultId(name);
  };
  return (has_name(pair.first(), options.first) && has_name(pair.second(), options.second)) ||
         (has_name(pair.first(), options.second) && has_name(pair.second(), options.first));
}

Json PairAsJson(const v1::Dismissal& pair) {
  return {{"images", Json::array({pair.first().id(), pair.second().id()})},
          {"file_sha256s", Json::array({pair.first().file_sha256(), pair.second().file_sha256()})}};
}

}  // namespace

Status AddDismissal(const DismissalOptions& options, const Common& common, Output& output) {
  ASSIGN_OR_RETURN(const Client client, Connect(common, Access::kWrite));
  ASSIGN_OR_RETURN(const v1::Dismissal pair, FindPair(client, options));
  RETURN_IF_ERROR(client.Dismiss(pair).status());
  output.Print(PairAsJson(pair), fmt::format("{} and {} are no longer duplicates of each other.",
                                             pair.first().id(), pair.second().id()));
  return OkStatus();
}

Status ListDismissals(const NoOptions& /*options*/, const Common& common, Output& output) {
  output.SetCsvLayout({.columns = {{"image", "/images/0"}, {"other", "/images/1"}}});
  ASSIGN_OR_RETURN(const Client client, Connect(common, Access::kRead));
  ASSIGN_OR_RETURN(const std::vector<v1::Dismissal> pairs, client.ListDismissals());
  Table table{.columns = {{"image"}, {"is no duplicate of"}}};
  for (const v1::Dismissal& pair : pairs) {
    output.json() ? output.PrintJson(PairAsJson(pair))
                  : table.rows.push_back({pair.first().id(), pair.second().id()});
  }
  output.PrintTable(table);
  if (pairs.empty() && !output.json()) output.PrintLine("No pair has been dismissed.");
  return OkStatus();
}

Status DeleteDismissal(const DismissalOptions& options, const Common& common, Output& output) {
  ASSIGN_OR_RETURN(const Client client, Connect(common, Access::kWrite));
  // The names in the list come first, as their files may be gone or changed by now.
  ASSIGN_OR_RETURN(std::vector<v1::Dismissal> pairs, client.ListDismissals());
  std::erase_if(pairs, [&](const v1::Dismissal& pair) { return !IsListedAs(pair, options); });
  if (pairs.empty()) {
    ASSIGN_OR_RETURN(pairs.emplace_back(), FindPair(client, options));
  }
  for (const v1::Dismissal& pair : pairs) {
    RETURN_IF_ERROR(client.DeleteDismissal(pair));
    output.Print(PairAsJson(pair), fmt::format("{} and {} may be listed as duplicates again.",
                                               pair.first().id(), pair.second().id()));
  }
  return OkStatus();
}

}  // namespace bocage::cli
