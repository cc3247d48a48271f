#pragma once

#include <cstddef>
#include <memory>

namespace pir {

inline constexpr size_t kAlignment = 64;

// Uninitialised memory, aligned to kAlignment: from the calling thread's arena if an ArenaScope is
// open, else from the system, to which large blocks go back as soon as they are released.
// Throws std::bad_alloc.
std::shared_ptr<void> Allocate(size_t bytes);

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

}  // namespace pir
