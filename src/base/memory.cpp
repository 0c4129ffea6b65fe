#include "base/memory.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <limits>

#include "base/errors.h"

namespace treefold {
namespace {

// From this size on, a block is mapped by itself in huge pages: random reads of a large column would
// otherwise miss the TLB on every value.
constexpr std::size_t kMappedBytes = std::size_t{4} << 20;
constexpr std::size_t kHugePage = std::size_t{2} << 20;

// What the program and its libraries take besides.
constexpr std::size_t kProgramBytes = std::size_t{32} << 20;

std::atomic<std::size_t> bytes_in_use{0};
std::atomic<std::size_t> byte_limit{std::numeric_limits<std::size_t>::max()};
thread_local std::size_t thread_total = 0;

std::size_t mapped_size(std::size_t bytes) { return (bytes + kPadding + kHugePage - 1) / kHugePage * kHugePage; }

void* resize(void* block, std::size_t old_bytes, std::size_t new_bytes) {
  if (new_bytes < kMappedBytes) return std::realloc(block, new_bytes + kPadding);
  const bool was_mapped = old_bytes >= kMappedBytes;
  void* mapped =
      was_mapped ? mremap(block, mapped_size(old_bytes), mapped_size(new_bytes), MREMAP_MAYMOVE)
                 : mmap(nullptr, mapped_size(new_bytes), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) return nullptr;
  madvise(mapped, mapped_size(new_bytes), MADV_HUGEPAGE);
  if (!was_mapped && block != nullptr) {
    std::memcpy(mapped, block, old_bytes);
    std::free(block);
  }
  return mapped;
}

std::size_t machine_bytes() {
  auto bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  for (const char* path : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    std::size_t allowed = 0;
    if (std::ifstream(path) >> allowed) bytes = std::min(bytes, allowed);
  }
  return bytes;
}

// Each batch frees what the next one allocates. Left to itself, malloc hands that back to the system every time, and
// the page faults then cost as much as parsing does.
void keep_freed_memory() {
  mallopt(M_MMAP_THRESHOLD, kMappedBytes + kHugePage);
  mallopt(M_TRIM_THRESHOLD, kMappedBytes * 8);
}

}  // namespace

void* grow_block(void* block, std::size_t old_bytes, std::size_t new_bytes) {
  const std::size_t added = new_bytes - old_bytes;
  const std::size_t limit = byte_limit.load(std::memory_order_relaxed);
  const bool allowed =
      bytes_in_use.fetch_add(added, std::memory_order_relaxed) + added <= limit - std::min(limit / 8, kProgramBytes);
  void* grown = allowed ? resize(block, old_bytes, new_bytes) : nullptr;
  if (grown == nullptr) {
    bytes_in_use.fetch_sub(added, std::memory_order_relaxed);
    throw resource_error("out-of-memory", allowed
                                              ? "the machine has no more memory to give"
                                              : fmt::format("the job needs more than its {} MB of memory", limit >> 20))
        .with_hint("raise --memory-limit, or lower --threads; one record, with all that is nested in it, must fit");
  }
  thread_total += added;
  return grown;
}

void free_block(void* block, std::size_t bytes) noexcept {
  if (block == nullptr) return;
  bytes_in_use.fetch_sub(bytes, std::memory_order_relaxed);
  if (bytes >= kMappedBytes) {
    munmap(block, mapped_size(bytes));
  } else {
    std::free(block);
  }
}

void set_memory_limit(std::size_t bytes) {
  byte_limit = bytes != 0 ? bytes : machine_bytes() / 10 * 7;
  keep_freed_memory();
}

std::size_t memory_limit() { return byte_limit; }

std::size_t bytes_allocated_by_thread() { return thread_total; }

}  // namespace treefold
