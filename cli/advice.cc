#include "cli/output.h"

#include <array>
#include <string_view>
#include <utility>

namespace bocage::cli {
namespace {

constexpr auto kAdviceByReason = std::to_array<std::pair<Reason, std::string_view>>({
    {reason::kCollectionNotFound, "see `bocage collections list`"},
    {reason::kModelNotFound, "see `bocage models list`"},
    {reason::kRunNotFound, "see `bocage runs list`"},
    {reason::kDismissalNotFound, "see `bocage dismissals list`"},
    {reason::kCollectionFull, "delete some images, or give --collection another name"},
    {reason::kNoModel, "make one with `bocage train DIR`"},
    {reason::kNoEarlierModel, "see `bocage models list`"},
    {reason::kNoClassifier,
     "use `bocage detect`, or run `bocage train DIR` on a folder with a sub-folder for each class"},
    {reason::kNoDetector,
     "run `bocage train DIR` on scenes with boxes, or `bocage train DIR --backgrounds PHOTOS` with "
     "photos that show none of the objects"},
    {reason::kNoLearnedCosts, "run `bocage learn-costs`"},
    {reason::kTooFewLabelledImages,
     "run `bocage train DIR` or `bocage add DIR` on a folder with a sub-folder for each class"},
    {reason::kRequestTooLarge, "see its --request-mb"},
    {reason::kReplicaTooFarBehind, "raise the coordinator's --backlog-mb"},
    {reason::kCannotListen, "give --listen, --http or --metrics another HOST:PORT"},
    {reason::kServerUnreachable, "is `bocage serve` running there?"},
    {reason::kTokenRequired, "see --token-file"},
    {reason::kMalformedToken, "`openssl rand -hex 32` prints one"},
    {reason::kDatabaseDamaged, "run `bocage check`"},
    {reason::kNoDatabase,
     "make one with `bocage train DIR` or `bocage add PATH`, or point --db at yours"},
    {reason::kDatabaseLocked,
     "wait for it to end or, if it is a server, use --server HOST:PORT in place of --db"},
    {reason::kFolderNotEmpty, "give --db a new or empty folder"},
    {reason::kRestoreUnfinished, "if it was stopped, run `bocage restore` again"},
    {reason::kDatabaseExists, "give --db a new folder, or add --overwrite to replace it"},
    {reason::kFileExists, "give another name, or add --overwrite"},
});

}  // namespace

std::string Explain(const Status& error) {
  std::string text = MessageOf(error);
  if (Is(error, reason::kDatabaseDamaged)) text.insert(0, "the database is damaged: ");
  for (const auto& [why, advice] : kAdviceByReason) {
    if (Is(error, why)) text += fmt::format("; {}", advice);
  }
  return text;
}

}  // namespace bocage::cli
