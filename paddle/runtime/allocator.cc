#include "paddle/runtime/allocator.h"

#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <list>
#include <mutex>
#include <new>
#include <utility>
#include <vector>

namespace pir {
namespace {

// AddressSanitizer sees overruns and stale pointers only in blocks that come from the heap.
#if defined(__has_feature)
constexpr bool kHeapOnly = __has_feature(address_sanitizer);
#elif defined(__SANITIZE_ADDRESS__)
constexpr bool kHeapOnly = true;
#else
constexpr bool kHeapOnly = false;
#endif

constexpr size_t kPage = 64 << 10;  // A multiple of the page size of every supported system.
constexpr size_t kHugePage = 2 << 20;
// Enough for the copies of one large layer.
constexpr size_t kMaxRecycledBytes = 16 << 20;
constexpr size_t kMaxRecycledBlocks = 16;

constexpr size_t RoundDown(size_t n, size_t unit) { return n / unit * unit; }
constexpr size_t RoundUp(size_t n, size_t unit) { return RoundDown(n + unit - 1, unit); }

// A system that overcommits would grant such a request, and kill the process on its first use.
void RefuseIfBeyondMachine(size_t bytes) {
  if (bytes < size_t{1} << 30) return;
  struct sysinfo machine = {};
  if (sysinfo(&machine) != 0 || bytes / machine.mem_unit > machine.totalram + machine.totalswap) {
    throw std::bad_alloc();
  }
}

void* MapPages(size_t bytes, int protection) {
  void* pages = mmap(nullptr, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  // Only aligned spans that are writable throughout become huge pages, so nothing small grows.
  if (bytes >= kHugePage) madvise(pages, bytes, MADV_HUGEPAGE);
  return pages;
}

thread_local RecycleScope* current_recycler = nullptr;

std::shared_ptr<void> AllocatePages(size_t bytes) {
  void* pages = current_recycler != nullptr ? current_recycler->Take(bytes) : nullptr;
  const auto release = [bytes](void* p) {
    if (current_recycler != nullptr) return current_recycler->Keep(p, bytes);
    munmap(p, bytes);
  };
  return {pages != nullptr ? pages : MapPages(bytes, PROT_READ | PROT_WRITE), release};
}

std::shared_ptr<void> AllocateFromSystem(size_t bytes) {
  RefuseIfBeyondMachine(bytes);
  // malloc learns to keep large blocks once it has seen some freed.
  if (bytes >= kPage && !kHeapOnly) return AllocatePages(RoundUp(bytes, kPage));
  constexpr std::align_val_t kAligned{kAlignment};
  return {operator new(bytes, kAligned), [](void* p) { operator delete(p, kAligned); }};
}

// A range of addresses, of which only a prefix is backed by memory:
//
//   | blocks and holes | free, but still warm | reserved |
//   0                 top_               committed_   capacity_
//
// A block takes the lowest place that fits, so resident memory follows the largest run.
class Region {
 public:
  explicit Region(size_t capacity)
      : capacity_(RoundUp(capacity, kHugePage)),
        pages_(MapPages(capacity_ + kHugePage, PROT_NONE),
               [size = capacity_ + kHugePage](void* p) { munmap(p, size); }),
        base_(reinterpret_cast<std::byte*>(
            RoundUp(reinterpret_cast<uintptr_t>(pages_.get()), kHugePage))) {}

  size_t top() const { return top_; }
  bool empty() const { return blocks_ == 0; }

  // Null if the addresses have run out.
  std::byte* Take(size_t size) {
    // Each hole lies below a block, so with this much room Release never allocates.
    if (holes_.capacity() <= blocks_) holes_.reserve(2 * blocks_ + 16);
    size_t begin = top_;
    const auto hole = std::ranges::find_if(holes_, [&](Hole h) { return h.end - h.begin >= size; });
    if (hole != holes_.end()) {
      begin = std::exchange(hole->begin, hole->begin + size);
      if (hole->begin == hole->end) holes_.erase(hole);
    } else {
      if (size > capacity_ - top_) return nullptr;
      if (top_ + size > committed_) Commit(top_ + size);
      top_ += size;
    }
    ++blocks_;
    return base_ + begin;
  }

  void Release(std::byte* block, size_t size) noexcept {
    --blocks_;
    const size_t begin = block - base_;
    auto hole = std::ranges::lower_bound(holes_, begin, {}, &Hole::end);
    if (hole != holes_.end() && hole->end == begin) {
      *hole = {hole->begin, begin + size};
    } else {
      hole = holes_.insert(hole, {begin, begin + size});
    }
    if (const auto next = hole + 1; next != holes_.end() && next->begin == hole->end) {
      hole->end = next->end;
      holes_.erase(next);
    } else if (hole->end == top_) {
      top_ = hole->begin;
      holes_.pop_back();
    }
  }

  // Keeps the lowest `keep` free bytes, which are the first to be used again.
  size_t Shrink(size_t keep) noexcept {
    size_t returned = 0;
    for (Hole& hole : holes_) {
      if (hole.discarded) continue;
      const size_t kept = std::min(keep, hole.end - hole.begin);
      keep -= kept;
      returned += Discard(hole.begin + kept, hole.end);
      hole.discarded = kept == 0;
    }
    if (keep >= committed_ - top_) return returned;
    size_t end = RoundUp(top_ + keep, kPage);
    // Cutting a huge page would turn what is kept of it into small ones.
    if (keep >= kHugePage) end = RoundDown(end, kHugePage);
    returned += Discard(end, committed_);
    if (mprotect(base_ + end, committed_ - end, PROT_NONE) == 0) committed_ = end;
    return returned;
  }

 private:
  struct Hole {
    size_t begin;
    size_t end;
    bool discarded = false;
  };

  void Commit(size_t bytes) {
    const size_t end = RoundUp(bytes, bytes < 4 * kHugePage ? kPage : kHugePage);
    if (mprotect(base_ + committed_, end - committed_, PROT_READ | PROT_WRITE) != 0) {
      throw std::bad_alloc();
    }
    committed_ = end;
  }

  size_t Discard(size_t begin, size_t end) noexcept {
    begin = RoundUp(begin, kPage);
    end = RoundDown(end, kPage);
    return begin < end && madvise(base_ + begin, end - begin, MADV_DONTNEED) == 0 ? end - begin : 0;
  }

  const size_t capacity_;
  const std::shared_ptr<void> pages_;
  std::byte* const base_;
  size_t top_ = 0;
  size_t committed_ = 0;
  size_t blocks_ = 0;
  std::vector<Hole> holes_;  // Ascending, and never adjacent.
};

// Addresses cost nothing, so a region reserves room to grow, unless the process has a limit on
// them.
size_t CapacityFor(size_t bytes) {
  rlimit limit = {};
  if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
    return bytes + bytes / 4;
  return std::max(4 * bytes, size_t{256} << 20);
}

// A mutex that is held across every fork, so that the child finds what it guards whole and free.
class ForkSafeMutex : public std::mutex {
 public:
  ForkSafeMutex() {
    const std::lock_guard lock(list_mutex_);
    next_ = std::exchange(first_, this);
  }
  ~ForkSafeMutex() {
    const std::lock_guard lock(list_mutex_);
    ForkSafeMutex** link = &first_;
    while (*link != this) link = &(*link)->next_;
    *link = next_;
  }

  static void LockAll() {
    list_mutex_.lock();
    for (ForkSafeMutex* mutex = first_; mutex != nullptr; mutex = mutex->next_) mutex->lock();
  }
  static void UnlockAll() {
    for (ForkSafeMutex* mutex = first_; mutex != nullptr; mutex = mutex->next_) mutex->unlock();
    list_mutex_.unlock();
  }

 private:
  static inline constinit std::mutex list_mutex_;
  static inline constinit ForkSafeMutex* first_ = nullptr;
  ForkSafeMutex* next_;
};

[[maybe_unused]] const int kForkHandlers =
    pthread_atfork(ForkSafeMutex::LockAll, ForkSafeMutex::UnlockAll, ForkSafeMutex::UnlockAll);

thread_local Arena* current_arena = nullptr;

}  // namespace

// Blocks come from one region. When that is outgrown, or the arena goes, it is retired: from then
// on it keeps no free memory, and it disappears with its last block.
class Arena::Pool {
 public:
  using RegionRef = std::list<Region>::iterator;
  struct Block {
    RegionRef region;
    std::byte* data;
    size_t size;
  };

  Block Take(size_t size) {
    const std::lock_guard lock(mutex_);
    const bool has_region = current_ != regions_.end();
    if (std::byte* data = has_region ? current_->Take(size) : nullptr)
      return {current_, data, size};

    const size_t in_use = has_region ? current_->top() : 0;
    RetireCurrent();
    current_ = regions_.emplace(regions_.end(), CapacityFor(in_use + size));
    return {current_, current_->Take(size), size};
  }

  void Release(const Block& block) noexcept {
    const std::lock_guard lock(mutex_);
    block.region->Release(block.data, block.size);
    if (block.region != current_) Drain(block.region);
  }

  size_t Shrink(size_t keep) {
    const std::lock_guard lock(mutex_);
    return current_ != regions_.end() ? current_->Shrink(keep) : 0;
  }

  void Close() {
    const std::lock_guard lock(mutex_);
    RetireCurrent();
  }

 private:
  void RetireCurrent() {
    if (current_ != regions_.end()) Drain(std::exchange(current_, regions_.end()));
  }

  void Drain(RegionRef region) noexcept {
    if (region->empty()) {
      regions_.erase(region);
    } else {
      region->Shrink(0);
    }
  }

  ForkSafeMutex mutex_;
  std::list<Region> regions_;
  RegionRef current_ = regions_.end();
};

Arena::Arena() : pool_(std::make_shared<Pool>()) {}

Arena::~Arena() { pool_->Close(); }

std::shared_ptr<void> Arena::Allocate(size_t bytes) {
  if (kHeapOnly) return AllocateFromSystem(bytes);
  RefuseIfBeyondMachine(bytes);
  const Pool::Block block = pool_->Take(RoundUp(std::max<size_t>(bytes, 1), kAlignment));
  return {block.data, [pool = pool_, block](void*) { pool->Release(block); }};
}

size_t Arena::Shrink(size_t keep) { return pool_->Shrink(keep); }

ArenaScope::ArenaScope(Arena* arena) : previous_(std::exchange(current_arena, arena)) {}

ArenaScope::~ArenaScope() { current_arena = previous_; }

void TrimHeap() { malloc_trim(0); }

RecycleScope::RecycleScope() {
  blocks_.reserve(kMaxRecycledBlocks + 1);  // So that Keep never allocates.
  previous_ = std::exchange(current_recycler, this);
}

RecycleScope::~RecycleScope() {
  current_recycler = previous_;
  FreeOldest(SIZE_MAX);
}

void* RecycleScope::Take(size_t bytes) {
  // What is too small wraps around to the end.
  const auto best = std::ranges::min_element(blocks_, {}, [&](auto b) { return b.size() - bytes; });
  if (best == blocks_.end() || best->size() < bytes) {
    FreeOldest(bytes);
    return nullptr;
  }
  std::byte* pages = best->data();
  *best = best->subspan(bytes);
  if (best->empty()) blocks_.erase(best);
  return pages;
}

void RecycleScope::Keep(void* pages, size_t bytes) noexcept {
  std::span block(static_cast<std::byte*>(pages), bytes);
  size_t total = bytes;
  for (auto other = blocks_.begin(); other != blocks_.end();) {
    total += other->size();
    if (std::to_address(other->end()) != block.data() &&
        std::to_address(block.end()) != other->data()) {
      ++other;
      continue;
    }
    block = {std::min(block.data(), other->data()), block.size() + other->size()};
    other = blocks_.erase(other);
  }
  blocks_.push_back(block);
  FreeOldest(total - std::min(total, kMaxRecycledBytes));
  if (blocks_.size() > kMaxRecycledBlocks) FreeOldest(blocks_[0].size());
}

void RecycleScope::FreeOldest(size_t bytes) noexcept {
  while (bytes > 0 && !blocks_.empty()) {
    std::span<std::byte>& block = blocks_.front();
    const size_t size = std::min(bytes, block.size());
    munmap(block.last(size).data(), size);
    bytes -= size;
    block = block.first(block.size() - size);
    if (block.empty()) blocks_.erase(blocks_.begin());
  }
}

std::shared_ptr<void> Allocate(size_t bytes) {
  return current_arena != nullptr ? current_arena->Allocate(bytes) : AllocateFromSystem(bytes);
}

}  // namespace pir
