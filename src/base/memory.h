// The one allocator of column data, so that it can be counted and limited.
#pragma once

#include <cstddef>

namespace treefold {

// Every block has this many spare bytes at its end, so that loops may read and write in whole words.
inline constexpr std::size_t kPadding = 64;

// Grows `block` (which may be null), keeping its bytes. Throws a resource error past the memory limit.
void* grow_block(void* block, std::size_t old_bytes, std::size_t new_bytes);
void free_block(void* block, std::size_t bytes) noexcept;

// The limit is the process's. 0 stands for 70% of what the machine or its cgroup allows.
void set_memory_limit(std::size_t bytes);
std::size_t memory_limit();

// All that this thread has ever allocated. The difference over a batch tells how much the batch fans out.
std::size_t bytes_allocated_by_thread();

}  // namespace treefold
