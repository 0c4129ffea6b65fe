// The containers of column data: `Vec` while it is written, `Buffer` once it is shared.
#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "base/memory.h"

namespace treefold {

// Unlike std::vector, it leaves new elements unset, counts against the memory limit, and has `kPadding`.
template <class T>
class Vec {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Vec() = default;
  explicit Vec(std::size_t size) : size_(size) { reallocate(size); }
  Vec(std::size_t size, T value) : Vec(size) { std::fill_n(data_, size, value); }
  Vec(const Vec&) = delete;
  Vec& operator=(const Vec&) = delete;
  Vec(Vec&& other) noexcept { swap(other); }
  Vec& operator=(Vec&& other) noexcept {
    Vec(std::move(other)).swap(*this);
    return *this;
  }
  ~Vec() { free_block(data_, capacity_ * sizeof(T)); }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  T* data() { return data_; }
  [[nodiscard]] const T* data() const { return data_; }
  T* begin() { return data_; }
  T* end() { return data_ + size_; }
  [[nodiscard]] const T* begin() const { return data_; }
  [[nodiscard]] const T* end() const { return data_ + size_; }
  T& operator[](std::size_t i) { return data_[i]; }
  const T& operator[](std::size_t i) const { return data_[i]; }
  [[nodiscard]] const T& back() const { return data_[size_ - 1]; }

  void reserve(std::size_t capacity) {
    if (capacity > capacity_ || data_ == nullptr) reallocate(std::max(capacity, capacity_ * 2));
  }
  void resize(std::size_t size) {
    reserve(size);
    size_ = size;
  }
  void resize(std::size_t size, T value) {
    reserve(size);
    if (size > size_) std::fill(data_ + size_, data_ + size, value);
    size_ = size;
  }
  void clear() { size_ = 0; }
  void push_back(T value) { *extend(1) = value; }
  void append(std::span<const T> values) {
    if (!values.empty()) std::memcpy(extend(values.size()), values.data(), values.size_bytes());
  }
  // Adds `count` unset elements, and gives the first.
  T* extend(std::size_t count) {
    T* first = room(count);
    size_ += count;
    return first;
  }
  // Where up to `count` more elements may be written. `end_at` then says how far the writing got.
  T* room(std::size_t count) {
    if (size_ + count >= capacity_) [[unlikely]] {
      reallocate(std::max({size_ + count + 1, capacity_ * 2, std::size_t{16}}));
    }
    return data_ + size_;
  }
  void end_at(const T* end) { size_ = static_cast<std::size_t>(end - data_); }

 private:
  void swap(Vec& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }
  [[gnu::noinline]] void reallocate(std::size_t capacity) {
    data_ = static_cast<T*>(grow_block(data_, capacity_ * sizeof(T), capacity * sizeof(T)));
    capacity_ = capacity;
  }

  T* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

using Bytes = Vec<char>;

inline std::string_view view(const Bytes& bytes) { return {bytes.data(), bytes.size()}; }
inline void append(Bytes& bytes, std::string_view text) { bytes.append(text); }

// memcpy that is quick for short texts. Both sides must have `kPadding`.
template <std::size_t kShort = kPadding / 2>
char* copy_padded(char* to, const char* from, std::size_t size) {
  static_assert(kShort <= kPadding);
  if (size <= kShort) [[likely]] {
    std::memcpy(to, from, kShort);
  } else {
    std::memcpy(to, from, size);
  }
  return to + size;
}

// Immutable shared memory. A default one is "no buffer".
class Buffer {
 public:
  Buffer() = default;
  template <class T>
  Buffer(Vec<T>&& values) {  // NOLINT(google-explicit-constructor): handing a finished Vec over is the usual way
    values.reserve(0);
    const void* data = values.data();
    data_ = std::shared_ptr<const void>(std::make_shared<Vec<T>>(std::move(values)), data);
  }
  // Memory that is not ours, and so is not counted. `kPadding` bytes behind its end must be readable.
  explicit Buffer(std::shared_ptr<const void> data) : data_(std::move(data)) {}

  explicit operator bool() const { return data_ != nullptr; }
  template <class T>
  [[nodiscard]] const T* as() const {
    return static_cast<const T*>(data_.get());
  }

 private:
  std::shared_ptr<const void> data_;
};

}  // namespace treefold
