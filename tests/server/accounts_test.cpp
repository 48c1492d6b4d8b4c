#include "server-stub/volunteers/hosts.hpp"
#include "tests/server/project_fixture.hpp"

namespace pulsegrid::server {
namespace {

namespace account_error = protocol::account_error;

class Accounts : public ProjectTest {
 protected:
  protocol::AccountReply create(const protocol::AccountRequest& request) {
    return create_account(project.database, request, Applicant::stranger, now);
  }
  protocol::AccountReply look_up(const protocol::AccountRequest& request) {
    return look_up_account(project.database, request);
  }

  const std::string password = md5_hex("secret");
};

TEST_F(Accounts, ThePasswordFindsTheKeyAlthoughNeitherIsStored) {
  const auto key = create({"Ann@Example.org", password, "Robert'); DROP TABLE accounts;--"}).authenticator;
  ASSERT_THAT(key, SizeIs(32));
  EXPECT_EQ(look_up({"ann@example.org", password}).authenticator, key);
  EXPECT_EQ(create({"ann@example.org", password, "Ann"}).authenticator, key);
  EXPECT_EQ(authenticate(project.database, key).value_or(Account{}).name, "Robert'); DROP TABLE accounts;--");

  const auto stored = scratch.read("project/project.db") + scratch.read("project/project.db-wal");
  EXPECT_NE(stored.find("ann@example.org"), std::string::npos);
  EXPECT_EQ(stored.find(key), std::string::npos);
  EXPECT_EQ(stored.find(password), std::string::npos);
}

TEST_F(Accounts, MistakesGetBoincsErrorNumbers) {
  create({"ann@example.org", password, "Ann"});
  EXPECT_EQ(look_up({"bob@example.org", password}).error, account_error::unknown_account);
  EXPECT_EQ(look_up({"ann@example.org", md5_hex("guess")}).error, account_error::wrong_password);
  EXPECT_EQ(create({"ann@example.org", md5_hex("other"), "Eve"}).error, account_error::duplicate);
  EXPECT_EQ(create({"nobody", password, "Bob"}).error, account_error::bad_email);
  EXPECT_EQ(create({"bob@example.org", "", "Bob"}).error, account_error::wrong_password);
  EXPECT_EQ(create({"bob@example.org", password, "\x1b[2J"}).error, account_error::bad_user_name);
  EXPECT_EQ(ask("SELECT count(*) FROM accounts"), "1");
}

TEST_F(Accounts, AnUnknownKeyGetsNothingButTheReason) {
  queue(1);
  auto stranger = join("ann");
  stranger.request.authenticator = md5_hex("wrong");
  const auto reply = call(stranger, 1);
  EXPECT_THAT(reply.tasks, IsEmpty());
  EXPECT_THAT(reply.messages.at(0).text, HasSubstr("no account with that key"));
  EXPECT_EQ(ask("SELECT id FROM hosts"), "");
}

TEST_F(Accounts, ClosedRegistrationStopsOnlyStrangers) {
  const auto key = create({"ann@example.org", password, "Ann"}).authenticator;
  EXPECT_TRUE(test::run(scratch.path(), {"pulsegrid-server", "registration", "project", "closed"})
                  .status.succeeded());
  EXPECT_EQ(create({"bob@example.org", password, "Bob"}).error, account_error::registration_closed);
  EXPECT_EQ(create({"ann@example.org", password, "Ann"}).authenticator, key);
  const auto added = test::run(
      scratch.path(), {"pulsegrid-server", "add-account", "project", "bob@example.org", "--name", "Bob"});
  EXPECT_EQ(authenticate(database, added.output.substr(0, 32)).value_or(Account{}).name, "Bob");
}

TEST_F(Accounts, SignUpsAreLimitedEachHour) {
  for (int i = 0; i < max_sign_ups_per_hour; ++i) join(std::to_string(i));
  EXPECT_THAT(create({"ann@example.org", password, "Ann"}).message, HasSubstr("no more sign-ups this hour"));
  now += hour_s;
  EXPECT_EQ(create({"ann@example.org", password, "Ann"}).error, 0);
}

using Hosts = ProjectTest;

TEST_F(Hosts, OneThatKeepsLosingItsIdCannotDrainTheQueue) {
  queue(max_unproven_hosts + 1);
  for (int i = 0; i < max_unproven_hosts; ++i) {
    auto amnesiac = join("ann");
    ASSERT_NE(fetch(amnesiac), "");
  }
  auto one_more = join("ann");
  EXPECT_THAT(refusal_for(one_more), HasSubstr("may add 100 hosts a day"));
}

TEST_F(Hosts, AnIdIsSentOnlyWhenItIsAssigned) {
  auto ann = join("ann");
  auto before_the_reply = ann;
  EXPECT_EQ(call(ann).host_id, 1);
  EXPECT_EQ(call(before_the_reply).host_id, 1);
  EXPECT_EQ(call(ann).host_id, 0);
}

TEST_F(Hosts, ACopiedDataFolderBecomesAnotherHost) {
  auto ann = join("ann");
  call(ann);
  auto copy = ann;
  call(ann);
  call(ann);
  EXPECT_EQ(call(copy).host_id, 2);
}

TEST_F(Hosts, AnotherAccountCannotTakeAHostOver) {
  queue(1);
  auto ann = join("ann");
  const auto task = fetch(ann);
  auto eve = join("eve");
  eve.request.host_id = ann.request.host_id;
  eve.request.sequence_number = 100;
  EXPECT_EQ(call(eve).host_id, 2);
  crash(eve, task);
  EXPECT_EQ(task_states(), "1 running");
}

}  // namespace
}  // namespace pulsegrid::server
