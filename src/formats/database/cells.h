// Values as a database gives and takes them, a row after the other.
#pragma once

#include <array>
#include <cstring>

#include "values/builder.h"

namespace treefold {

class SourceDates;

struct StoredCell {
  enum class Form : std::uint8_t { null, integer, real, numeral, text, blob };

  Form form = Form::null;
  std::string_view bytes;

  // For an integer or a real.
  template <class T>
  [[nodiscard]] T as() const {
    T value;
    std::memcpy(&value, bytes.data(), sizeof value);
    return value;
  }
  // A number's digits, or else the bytes.
  [[nodiscard]] std::string text() const;
};

class Cells {
 public:
  void add(StoredCell::Form form, std::string_view bytes = {}) {
    append(bytes_, bytes);
    end_cell(form);
  }
  void add(std::int64_t value) {
    add(StoredCell::Form::integer, {reinterpret_cast<const char*>(&value), sizeof value});
  }
  void add(double value) { add(StoredCell::Form::real, {reinterpret_cast<const char*>(&value), sizeof value}); }
  // A cell may also be written in parts.
  Bytes& open_cell() { return bytes_; }
  void end_cell(StoredCell::Form form) {
    forms_.push_back(form);
    ends_.push_back(bytes_.size());
  }

  [[nodiscard]] std::size_t size() const { return forms_.size(); }
  [[nodiscard]] std::size_t memory() const { return bytes_.size() + (size() * sizeof(std::size_t)); }
  [[nodiscard]] StoredCell operator[](std::size_t index) const {
    const std::size_t begin = index == 0 ? 0 : ends_[index - 1];
    return {forms_[index], view(bytes_).substr(begin, ends_[index] - begin)};
  }

 private:
  Vec<StoredCell::Form> forms_;
  Vec<std::size_t> ends_;
  Bytes bytes_{0};
};

// Adds the cell as the builder's type, or throws BadValue and adds nothing. An inferred `json` stands for values of
// several types, so that a text is a JSON string there; for any other it is JSON text. `dates` may be null.
void push_cell(ColumnBuilder& builder, const StoredCell& cell, SourceDates* dates);

}  // namespace treefold
