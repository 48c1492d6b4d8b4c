#include "common/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <future>

#include "tests/support/support.hpp"

namespace pulsegrid::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;

TEST(Files, ReadsEveryByteUpToTheLimit) {
  const ScratchFolder folder;
  std::string bytes;
  for (int i = 0; i < 200'000; ++i) bytes.push_back(static_cast<char>(i % 251));
  const auto path = folder.write("data", bytes);
  EXPECT_EQ(read_file(path, bytes.size()), bytes);
  EXPECT_THAT(error_message(ExitCode::bad_input, [&] { read_file(path, bytes.size() - 1); }),
              AllOf(HasSubstr(path), HasSubstr("199999 bytes")));
}

TEST(Files, TheLimitHoldsForAFileOfUnknownLength) {
  EXPECT_THAT(error_message(ExitCode::bad_input, [] { read_file("/dev/zero", 1000); }), HasSubstr("limit"));
}

TEST(Files, AnUnreadableFileIsNamedWithTheCause) {
  const ScratchFolder folder;
  EXPECT_THAT(error_message(ExitCode::bad_input, [&] { read_file(folder / "absent", 10); }),
              AllOf(HasSubstr("absent"), HasSubstr("No such file")));
  EXPECT_THAT(error_message(ExitCode::bad_input, [&] { read_file(folder.path(), 1 << 20); }),
              HasSubstr("Is a directory"));
}

TEST(Files, AnAtomicWriteNeverChangesTheOldFileInPlace) {
  const ScratchFolder folder;
  fs::create_hard_link(folder.write("file", "old"), folder / "reader");
  write_file_atomically(folder / "file", "new", 0600);
  EXPECT_EQ(folder.read("file"), "new");
  EXPECT_EQ(folder.read("reader"), "old");
  EXPECT_EQ(fs::status(folder / "file").permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST(Files, AnAtomicWriteClearsWhatACrashLeft) {
  const ScratchFolder folder;
  folder.write(".file.part", "half of something longer");
  write_file_atomically(folder / "file", "whole");
  EXPECT_EQ(folder.read("file"), "whole");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST(Files, WritersOfOneFileTakeTurns) {
  const ScratchFolder folder;
  constexpr std::size_t length = 100'000;
  const auto write_often = [&](char letter) {
    for (int turn = 0; turn < 20; ++turn) {
      write_file_atomically(folder / "file", std::string(length, letter));
      EXPECT_EQ(folder.read("file").size(), length);
    }
  };
  auto other = std::async(std::launch::async, write_often, 'a');
  write_often('b');
  other.get();
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST(Files, AnAtomicWriteGoesThroughALink) {
  const ScratchFolder folder;
  fs::create_symlink(folder.write("target", "old"), folder / "link");
  write_file_atomically(folder / "link", "new");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(folder.read("target"), "new");
}

TEST(Files, AnAtomicWriteFeedsAPipeAndKeepsIt) {
  const ScratchFolder folder;
  const auto path = folder / "pipe";
  ASSERT_EQ(::mkfifo(path.c_str(), 0600), 0);
  const FileDescriptor reader(::open(path.c_str(), O_RDONLY | O_NONBLOCK));
  write_file_atomically(path, "text");
  std::string received(4, '\0');
  EXPECT_EQ(::read(reader.get(), received.data(), received.size()), 4);
  EXPECT_EQ(received, "text");
  EXPECT_TRUE(fs::is_fifo(path));
}

TEST(Files, AFailedWriteIsNamedAndLeavesNothing) {
  const ScratchFolder folder;
  fs::create_directory(folder / "taken");
  for (const char* name : {"absent/file", "taken"}) {
    EXPECT_THAT(error_message(ExitCode::cannot_write, [&] { write_file_atomically(folder / name, "text"); }),
                HasSubstr(name));
  }
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST(Files, ADescriptorClosesWithItsLastOwner) {
  FileDescriptor owner;
  {
    FileDescriptor first(::open("/dev/null", O_RDONLY));
    owner = std::move(first);
  }
  const int number = owner.get();
  EXPECT_NE(::fcntl(number, F_GETFD), -1);
  owner = FileDescriptor();
  EXPECT_EQ(::fcntl(number, F_GETFD), -1);
}

}  // namespace
}  // namespace pulsegrid::test
