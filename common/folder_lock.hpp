#pragma once

#include <filesystem>

#include "common/files.hpp"

namespace pulsegrid {

/// Lets processes take turns at a folder. It holds nothing at first, and lets go when it or its process ends.
class FolderLock {
 public:
  explicit FolderLock(std::filesystem::path folder);

  /// Waits until no other holds it.
  void lock();
  /// False if another holds it.
  bool try_lock();
  /// Waits until no other holds it alone.
  void lock_shared();
  void unlock();

  /// The open folder.
  [[nodiscard]] int descriptor() const { return descriptor_.get(); }

 private:
  void wait_for(int operation);

  std::filesystem::path folder_;
  FileDescriptor descriptor_;
};

}  // namespace pulsegrid
