#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace pir {

inline constexpr size_t kAlignment = 64;

// Uninitialised memory, aligned to kAlignment: from the calling thread's arena if an ArenaScope is
// open, else from the system, to which large blocks go back as soon as they are released.
// Throws std::bad_alloc.
std::shared_ptr<void> Allocate(size_t bytes);

// Gives the free pages of the C library's heap back to the system. Compiling leaves megabytes.
void TrimHeap();

// Memory that is reused from one run to the next, so that a steady run touches no new page. A
// released block is free for the next request at once. Blocks may outlive the arena, and may be
// released on any thread.
class Arena {
 public:
  Arena();
  ~Arena();
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  std::shared_ptr<void> Allocate(size_t bytes);
  // Gives free memory back to the system, but for `keep` bytes. Returns how much went back.
  size_t Shrink(size_t keep);

 private:
  class Pool;
  std::shared_ptr<Pool> pool_;
};

// While it lives, `Allocate` on this thread uses `arena`, or the system if that is null.
class ArenaScope {
 public:
  explicit ArenaScope(Arena* arena);
  ~ArenaScope();
  ArenaScope(const ArenaScope&) = delete;
  ArenaScope& operator=(const ArenaScope&) = delete;

 private:
  Arena* previous_;
};

// While it lives, large blocks that this thread gives back to the system serve its next requests
// instead. Each rewrite of a model's weights frees as much as it takes, and would otherwise spend
// most of its time waiting for the system to clear new pages.
class RecycleScope {
 public:
  RecycleScope();
  ~RecycleScope();
  RecycleScope(const RecycleScope&) = delete;
  RecycleScope& operator=(const RecycleScope&) = delete;

  // Null if no block is large enough; as much is then freed, so that memory does not grow.
  void* Take(size_t bytes);
  void Keep(void* pages, size_t bytes) noexcept;

 private:
  void FreeOldest(size_t bytes) noexcept;

  RecycleScope* previous_;
  std::vector<std::span<std::byte>> blocks_;
};

}  // namespace pir
