#include <absl/strings/strip.h>

#include <nlohmann/json.hpp>

#include "cli/commands/storage.h"
#include "cli/text.h"

namespace bocage::cli {
namespace {

// One damaged file can take thousands of images with it. JSON has them all.
constexpr int kMostDamageLines = 50;

class DamagePrinter {
 public:
  explicit DamagePrinter(Output& output) : output_(output) {}

  int64_t count() const { return count_; }

  void Print(const v1::Damage& damage) {
    ++count_;
    if (output_.json()) {
      output_.PrintJson({{"collection", damage.collection()},
                         {"subject", damage.subject()},
                         {"cause", damage.cause()}});
    } else if (count_ <= kMostDamageLines) {
      const std::string place =
          damage.collection().empty() ? "" : fmt::format("collection {}, ", damage.collection());
      output_.PrintLine(fmt::format("{}{}: {}", place, damage.subject(), damage.cause()));
    } else if (count_ == kMostDamageLines + 1) {
      output_.PrintLine("... and more, which --json lists.");
    }
  }

 private:
  Output& output_;
  int64_t count_ = 0;
};

}  // namespace

Status CheckDatabase(const NoOptions& /*options*/, const Common& common, Output& output) {
  DamagePrinter printer(output);
  v1::CheckDatabaseResponse totals;
  const StatusOr<Session> session = Session::Open(common, Session::Use::kRead);
  if (absl::IsDataLoss(session.status())) {
    v1::Damage damage;
    damage.set_subject("the database cannot be opened");
    damage.set_cause(
        std::string(absl::StripPrefix(session.status().message(), "the database is damaged: ")));
    printer.Print(damage);
  } else {
    RETURN_IF_ERROR(session.status());
    RETURN_IF_ERROR(session->client().CheckDatabase([&](const v1::CheckDatabaseResponse& report) {
      for (const v1::Damage& damage : report.damage()) printer.Print(damage);
      totals = report;
    }));
  }
  if (output.json()) {
    output.PrintJson({{"sound", printer.count() == 0},
                      {"faults", printer.count()},
                      {"images", totals.image_count()},
                      {"models", totals.model_count()},
                      {"runs", totals.run_count()}});
  } else if (printer.count() == 0) {
    output.PrintLine(fmt::format(
        "The database is sound: {}, {} and {}.", Count(totals.image_count(), "image"),
        Count(totals.model_count(), "model"), Count(totals.run_count(), "training run")));
  }
  if (printer.count() == 0) return OkStatus();
  return Error(Code::kDataLoss,
               "the database is damaged ({}); {}restore a backup with `bocage restore FILE --db "
               "DIR --overwrite` or, with none, add the images to a new database",
               Count(printer.count(), "fault"),
               common.server.empty() ? "" : "stop the server and ");
}

}  // namespace bocage::cli
