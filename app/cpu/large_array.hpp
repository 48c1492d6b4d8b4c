#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <new>
#include <span>

namespace pulsegrid {

/// A zeroed, page-aligned array on huge pages where the kernel has them: the transform strides through
/// more memory than small pages can map, and they take several times longer to fault in.
template <typename T>
class LargeArray {
 public:
  explicit LargeArray(std::size_t size = 0) : size_(size), memory_(nullptr, Unmap{mapped_bytes(size)}) {
    if (size == 0) return;
    void* const start =
        ::mmap(nullptr, mapped_bytes(size), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    ::madvise(start, mapped_bytes(size), MADV_HUGEPAGE);
    memory_.reset(start);
    if (size * sizeof(T) >= huge_page / 8) {
      std::size_t space = mapped_bytes(size);
      void* aligned = start;
      data_ = static_cast<T*>(std::align(huge_page, size * sizeof(T), aligned, space));
    } else {
      data_ = static_cast<T*>(start);
    }
  }

  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::span<T> span() const { return {data_, size_}; }
  T& operator[](std::size_t i) const { return data_[i]; }

 private:
  static constexpr std::size_t huge_page = 2 << 20;

  /// Anything but a small array gets room to start and end on a huge page.
  static std::size_t mapped_bytes(std::size_t size) {
    return size * sizeof(T) + (size * sizeof(T) >= huge_page / 8 ? 2 * huge_page : 0);
  }

  struct Unmap {
    std::size_t bytes;
    void operator()(void* start) const { ::munmap(start, bytes); }
  };

  std::size_t size_;
  std::unique_ptr<void, Unmap> memory_;
  T* data_ = nullptr;
};

}  // namespace pulsegrid
