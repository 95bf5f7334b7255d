#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>

#include <set>

#include "bocage/v1/search.grpc.pb.h"
#include "core/base/digest.h"
#include "store/backup.h"
#include "store/keys.h"
#include "tests/fixtures/history.h"
#include "tests/fixtures/served.h"

namespace bocage::test {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

class Dismissing : public Served {
 protected:
  Dismissing() { AddShapes(2); }
};

TEST_F(Dismissing, APairGoesByItsFilesInEitherOrder) {
  const v1::Dismissal pair = Ok(client().Dismiss(StoredPair("ring/0", "ring/1")));
  EXPECT_EQ(pair.second().file_sha256(), Fingerprint(ShapePng("ring", 1)));
  Ok(client().AddImages({NewImage("moved", "", ShapePng("ring", 0))}));
  Ok(client().Dismiss(StoredPair("ring/1", "moved")));
  EXPECT_THAT(Ok(client().ListDismissals()), SizeIs(1));
  EXPECT_THAT(Ok(client("other").ListDismissals()), IsEmpty());

  Ok(client().DeleteImages({"ring/0", "ring/1", "moved"}));
  Ok(client().DeleteDismissal(pair));
  EXPECT_THAT(Ok(client().ListDismissals()), IsEmpty());
  EXPECT_EQ(ReasonOf(client().DeleteDismissal(pair)), "DISMISSAL_NOT_FOUND");
}

TEST_F(Dismissing, APairOutlastsARestartAndABackupButNotItsCollection) {
  Ok(client().Dismiss(StoredPair("ring/0", "ring/1")));
  Restart();
  std::string backup;
  Ok(client().BackUpDatabase([&](std::string_view bytes) {
    backup += bytes;
    return OkStatus();
  }));
  options_.database = scratch_ / "restored";
  Ok(store::Restore(scratch_.Write("backup", backup), options_.database, /*overwrite=*/false));
  Restart();
  EXPECT_THAT(Ok(client().ListDismissals()), SizeIs(1));
  EXPECT_THAT(FindDamage(client()), IsEmpty());

  Ok(client().DeleteCollection());
  AddShapes(2);
  EXPECT_THAT(Ok(client().ListDismissals()), IsEmpty());
}

TEST_F(Dismissing, ACheckFindsAPairUnderTheWrongKey) {
  coordinator_.reset();
  store::Batch batch;
  batch.Put(store::Key(store::Table::kDismissals, "default", std::string(64, 'a')), "");
  Ok(Ok(store::Database::Open(options_.database, store::Access::kWrite))->Write(std::move(batch)));
  Restart();
  EXPECT_THAT(FindDamage(client()), ElementsAre(HasSubstr("a dismissed pair")));
}

TEST_F(Dismissing, ABadPairIsRefused) {
  EXPECT_TRUE(Fails(client().Dismiss(StoredPair("ring/0", "absent")), Code::kNotFound, "absent"));
  EXPECT_TRUE(
      Fails(client().Dismiss(StoredPair("ring/0", "ring/0")), Code::kInvalidArgument, "twice"));
  EXPECT_TRUE(Fails(client().Dismiss(StoredPair("", "ring/0")), Code::kInvalidArgument,
                    "dismissals[0].first.id"));
  v1::Dismissal pair = StoredPair("ring/0", "outside");
  pair.mutable_second()->set_file_sha256(std::string(64, 'g'));
  EXPECT_TRUE(Fails(client().Dismiss(pair), Code::kInvalidArgument, "second.file_sha256"));
  EXPECT_TRUE(Fails(client("other").Dismiss(StoredPair("a", "b")), Code::kNotFound, "collection"));
  EXPECT_THAT(Ok(client().ListDismissals()), IsEmpty());
}

TEST_F(Dismissing, PagesHoldEveryPairOnce) {
  for (const char* id : {"ring/1", "wedge/0", "wedge/1"})
    Ok(client().Dismiss(StoredPair("ring/0", id)));
  v1::SearchService::Stub stub(coordinator_->ConnectInProcess());
  v1::ListDismissalsRequest request;
  request.set_parent("collections/default");
  request.set_page_size(2);
  std::multiset<std::string> listed;
  do {
    grpc::ClientContext context;
    v1::ListDismissalsResponse page;
    ASSERT_TRUE(stub.ListDismissals(&context, request, &page).ok());
    EXPECT_LE(page.dismissals_size(), 2);
    for (const v1::Dismissal& pair : page.dismissals()) listed.insert(pair.second().id());
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  EXPECT_THAT(listed, ElementsAre("ring/1", "wedge/0", "wedge/1"));
}

}  // namespace
}  // namespace bocage::test
