#include <nlohmann/json.hpp>

#include "cli/commands/commands.h"
#include "cli/text.h"

namespace bocage::cli {
namespace {

// One damaged file can take thousands of images with it. JSON has them all.
constexpr int kMaxDamageLines = 50;

// `number` counts from 1.
void PrintDamage(const v1::Damage& damage, int64_t number, Output& output) {
  if (output.json() || number <= kMaxDamageLines) {
    const std::string place =
        damage.collection().empty() ? "" : fmt::format("collection {}, ", damage.collection());
    output.Print({{"collection", damage.collection()},
                  {"subject", damage.subject()},
                  {"cause", damage.cause()}},
                 fmt::format("{}{}: {}", place, damage.subject(), damage.cause()));
  } else if (number == kMaxDamageLines + 1) {
    output.PrintLine("... and more, which --json lists.");
  }
}

}  // namespace

Status CheckDatabase(const NoOptions& /*options*/, const Common& common, Output& output) {
  int64_t faults = 0;
  v1::CheckDatabaseResponse totals;
  const StatusOr<Client> client = Connect(common, Access::kRead);
  if (absl::IsDataLoss(client.status())) {
    v1::Damage damage;
    damage.set_subject("the database cannot be opened");
    damage.set_cause(MessageOf(client.status()));
    PrintDamage(damage, ++faults, output);
  } else {
    RETURN_IF_ERROR(client.status());
    RETURN_IF_ERROR(client->CheckDatabase([&](const v1::CheckDatabaseResponse& report) {
      for (const v1::Damage& damage : report.damage()) PrintDamage(damage, ++faults, output);
      totals = report;
    }));
  }
  if (output.json()) {
    output.PrintJson({{"sound", faults == 0},
                      {"faults", faults},
                      {"images", totals.image_count()},
                      {"models", totals.model_count()},
                      {"runs", totals.run_count()}});
  } else if (faults == 0) {
    output.PrintLine(fmt::format(
        "The database is sound: {}, {} and {}.", Count(totals.image_count(), "image"),
        Count(totals.model_count(), "model"), Count(totals.run_count(), "training run")));
  }
  if (faults == 0) return OkStatus();
  return Error(
      Code::kDataLoss,
      "the database is damaged ({}); `bocage reindex --verify` mends search features and counts; "
      "for the rest, {}restore a backup with `bocage restore FILE --db DIR --overwrite` "
      "or, with none, add the images to a new database",
      Count(faults, "fault"), common.server.empty() ? "" : "stop the server and ");
}

}  // namespace bocage::cli
