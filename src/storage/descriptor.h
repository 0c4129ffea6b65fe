// An open file of the operating system.
#pragma once

#include <string>
#include <utility>

#include "storage/file_system.h"

namespace treefold {

class Descriptor {
 public:
  // Takes what a system call gave, and throws "cannot <action> <name>" if that failed.
  Descriptor(int number, std::string_view action, std::string name);
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)), name_(std::move(other.name_)) {}
  Descriptor& operator=(Descriptor&&) = delete;
  ~Descriptor();

  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  void write(std::string_view bytes) const;

 private:
  int number_;
  std::string name_;
};

std::unique_ptr<RandomInput> random_input(Descriptor file);

}  // namespace treefold
