#include "server-stub/volunteers/secrets.hpp"
#include "tests/server/project_fixture.hpp"

namespace pulsegrid::server {
namespace {

namespace upload_status = protocol::upload_status;

class Uploads : public ProjectTest {
 protected:
  void SetUp() override {
    queue(2);
    task = fetch(ann);
    request = upload_of(ann, task, result());
  }

  Volunteer ann = join("ann");
  std::string task;
  protocol::UploadRequest request;
};

TEST_F(Uploads, NeedTheFilesOwnToken) {
  auto eve = join("eve");
  auto forged = upload_of(eve, fetch(eve), result(2));
  forged.name = request.name;
  EXPECT_EQ(upload(request).status, upload_status::ok);
  // The last is what a host would hold from before the project was restored from a backup.
  for (const auto& token :
       {std::string(forged.token), std::string(), upload_token(project.secret, request.name, 2)}) {
    forged.token = token;
    EXPECT_EQ(upload(forged).status, upload_status::give_up);
  }
  report_success(ann, task);
  EXPECT_EQ(ask("SELECT contents FROM results"), result());
}

TEST_F(Uploads, StayWithinTheServersLimitWhateverTheyClaim) {
  auto large = upload_of(ann, task, std::string(max_upload_bytes + 1, '%'));
  large.max_bytes *= 100;
  EXPECT_EQ(upload(large).message, "A result may have 65536 bytes, and this has 65537");
}

TEST_F(Uploads, ThatAreCutOrDamagedAreAskedForAgain) {
  request.data[0] = 'x';
  EXPECT_EQ(upload(request).status, upload_status::retry);
  request.md5.clear();
  request.data.pop_back();
  EXPECT_EQ(upload(request).status, upload_status::retry);
  EXPECT_EQ(upload({.name = request.name, .is_size_query = true}).file_bytes, 0U);
}

TEST_F(Uploads, CannotReplaceAReportedResult) {
  deliver(ann, task, result());
  EXPECT_EQ(upload(upload_of(ann, task, result(2))).status, upload_status::give_up);
  EXPECT_EQ(ask("SELECT contents FROM results"), result());
}

}  // namespace
}  // namespace pulsegrid::server
