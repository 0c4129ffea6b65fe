// A writer's buffers, used again and again: fresh memory for each batch would cost a page fault for every 4 KB.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "base/vec.h"

namespace treefold {

class BufferPool {
 public:
  // An empty buffer, for any thread. It comes back when its last holder lets go.
  std::shared_ptr<Bytes> borrow() {
    std::unique_ptr<Bytes> buffer;
    if (const std::scoped_lock lock(spares_->mutex); !spares_->buffers.empty()) {
      buffer = std::move(spares_->buffers.back());
      spares_->buffers.pop_back();
    }
    if (!buffer) buffer = std::make_unique<Bytes>();
    buffer->clear();
    return {buffer.release(), [spares = spares_](Bytes* used) {
              const std::scoped_lock lock(spares->mutex);
              spares->buffers.emplace_back(used);
            }};
  }

  void release_spares() {
    const std::scoped_lock lock(spares_->mutex);
    spares_->buffers.clear();
  }

 private:
  struct Spares {
    std::mutex mutex;
    std::vector<std::unique_ptr<Bytes>> buffers;
  };

  std::shared_ptr<Spares> spares_ = std::make_shared<Spares>();
};

}  // namespace treefold
