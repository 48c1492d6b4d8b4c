// Signing, publishing, and what the scheduler is then told.

#include "common/hash.hpp"
#include "common/protocol/names.hpp"
#include "server-stub/apps/catalog.hpp"
#include "server-stub/apps/publish.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::server {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Publishing : public testing::Test {
 protected:
  void SetUp() override {
    scratch.write("project.db", "");
    SigningKey::create(scratch / "key");
    request.platform = "x86_64-pc-linux-gnu";
  }

  /// A bundle of a main program with this name and contents, and a library.
  Bundle make(const std::string& name, const std::string& contents) {
    fs::remove_all(scratch / "bundle");
    fs::create_directory(scratch / "bundle");
    scratch.write("bundle/" + name, contents);
    scratch.write("bundle/library", "shared");
    scratch.write("bundle/version.xml", fmt::format(R"(<version>
      <platform>x86_64-pc-linux-gnu</platform><version_num>100</version_num>
      <api_version>7.20.5</api_version><min_glibc>2.36</min_glibc>
      <file><physical_name>{}</physical_name><main_program/></file>
      <file><physical_name>library</physical_name></file></version>)",
                                                    name));
    return read_bundle(scratch / "bundle");
  }

  Bundle make_signed(const std::string& name, const std::string& contents, const char* key = "key") {
    auto bundle = make(name, contents);
    sign_bundle(bundle, SigningKey(scratch / key));
    return bundle;
  }

  int publish_version(const Bundle& bundle) {
    return publish(scratch.path(), bundle).cpu_version.version_num;
  }

  std::string refusal(const Bundle& bundle) {
    return test::error_message(ExitCode::bad_input, [&] { publish(scratch.path(), bundle); });
  }

  test::ScratchFolder scratch;
  AppCatalog catalog{scratch.path()};
  protocol::SchedulerRequest request;
};

TEST_F(Publishing, ARunningServerSeesEachNewVersionAndKeepsOldFiles) {
  EXPECT_EQ(catalog.release_for(request), nullptr);
  EXPECT_EQ(publish_version(make_signed("first", "1")), 100);
  EXPECT_EQ(catalog.release_for(request)->files[0].name, "first");
  EXPECT_EQ(publish_version(make_signed("first", "1")), 100);
  EXPECT_EQ(publish_version(make_signed("second", "2")), 101);
  EXPECT_EQ(catalog.release_for(request)->files[0].name, "second");
  EXPECT_EQ(read_file(catalog.find_download("first").value_or(""), 10), "1");
  EXPECT_EQ(publish_version(make_signed("first", "1")), 102);
}

TEST_F(Publishing, NamesFromTheNetworkReachNothingElse) {
  publish_version(make_signed("first", "1"));
  for (const char* name : {"", ".", "../../key", "../x86_64-pc-linux-gnu.xml", "absent"}) {
    EXPECT_FALSE(catalog.find_download(name)) << name;
  }
  for (const char* platform : {"anonymous", "windows_x86_64", "../apps/x86_64-pc-linux-gnu", ""}) {
    request.platform = platform;
    EXPECT_EQ(catalog.release_for(request), nullptr) << platform;
  }
}

TEST_F(Publishing, ABundleThatClientsWouldRefuseChangesNothing) {
  publish_version(make_signed("first", "1"));
  EXPECT_THAT(refusal(make("second", "2")), HasSubstr("sign on the bundle first"));
  EXPECT_THAT(refusal(make_signed("first", "other")), HasSubstr("first: a different file"));
  SigningKey::create(scratch / "other");
  EXPECT_THAT(refusal(make_signed("second", "2", "other")), HasSubstr("another key"));
  for (const char* spoilt : {"second", "second.sig", "public_key.sig"}) {
    const auto bundle = make_signed("second", "2");
    scratch.write(std::string("bundle/") + spoilt, "3");
    EXPECT_THAT(refusal(bundle), HasSubstr("second: does not match its signature"));
  }
  EXPECT_THAT(test::error_message(ExitCode::bad_input, [&] { make("../up", ""); }),
              HasSubstr("no plain file name"));
  EXPECT_EQ(catalog.release_for(request)->cpu_version.version_num, 100);
  EXPECT_FALSE(catalog.find_download("second"));
}

TEST_F(Publishing, AKeyIsPrivateAndNeverReplaced) {
  const auto key = scratch.read("key");
  EXPECT_EQ(fs::status(scratch / "key").permissions(), fs::perms(0600));
  test::error_message(ExitCode::cannot_write, [&] { SigningKey::create(scratch / "key"); });
  EXPECT_EQ(scratch.read("key"), key);
  EXPECT_THAT(test::error_message(ExitCode::bad_input, [&] { SigningKey(scratch / "project.db"); }),
              HasSubstr("not a private RSA key"));
}

TEST_F(Publishing, AReplyHasEachVersionAndFileOnceAndTheKeyOnlyIfTheHostLacksIt) {
  const auto release = publish(scratch.path(), make_signed("first", "1"));
  protocol::SchedulerReply reply;
  for (const char* type : {"NVIDIA", "ATI", "intel_gpu", "NVIDIA"}) {
    const protocol::Coproc gpu{.type = type};
    const auto version = release.version_for(request.host, &gpu).value_or(protocol::AppVersion{});
    EXPECT_EQ(version.coproc, protocol::CoprocUse{type});
    release.add_to_reply(version, "http://h/download/", request, reply);
  }
  const auto of_class = [](const char* name) {
    return testing::Field(&protocol::AppVersion::plan_class, name);
  };
  EXPECT_THAT(reply.app_versions,
              ElementsAre(of_class("opencl_nvidia"), of_class("opencl_ati"), of_class("opencl_intel_gpu")));
  ASSERT_EQ(reply.files.size(), 2U);
  EXPECT_THAT(reply.files[0].urls, ElementsAre("http://h/download/first"));
  EXPECT_TRUE(is_signed_by(reply.code_sign_key, md5_hex("1"), reply.files[0].signature));
  EXPECT_EQ(release.download_bytes(request), 7U);

  request.code_sign_key = std::exchange(reply.code_sign_key, "");
  request.app_versions = reply.app_versions;
  release.add_to_reply(release.cpu_version, "", request, reply);
  EXPECT_EQ(reply.code_sign_key, "");
  EXPECT_EQ(release.download_bytes(request), 0U);
  const protocol::Coproc unknown{.type = "miner"};
  EXPECT_FALSE(release.version_for(request.host, &unknown));
}

TEST_F(Publishing, AHostThatCouldNotRunTheAppIsToldWhy) {
  const auto release = publish(scratch.path(), make_signed("first", "1"));
  request.code_sign_key = "\n" + release.code_sign_key + "\r\n";
  for (const char* system : {"", "Debian 12 [6.1.0|libc 2.36]", "[6.8|libc 2.100 (Ubuntu GLIBC 2.100-0)]"}) {
    request.host.os_version = system;
    EXPECT_THAT(release.broken_rules(request), IsEmpty()) << system;
  }
  request.host.os_version = "Old [3.2|libc 2.9]";
  request.code_sign_key = "1024\nab\n.";
  EXPECT_THAT(release.broken_rules(request),
              ElementsAre("C library: needs glibc 2.36, has 2.9", HasSubstr("code-signing key")));
}

}  // namespace
}  // namespace pulsegrid::server
