// Columns as compact JSON text. Absent members are left out, decimals lose their trailing zeros, binary is
// base64, and the doubles that JSON lacks are the strings "NaN", "Infinity" and "-Infinity".
#pragma once

#include <string>
#include <vector>

#include "values/column.h"

namespace treefold {

// Looks over one column once, so that writing a row then needs no test for escapes or for room.
class JsonEncoder {
 public:
  // `column` must outlive the encoder.
  explicit JsonEncoder(const Column& column, bool omit_nulls = false);

  // Enough room for all rows together.
  [[nodiscard]] std::size_t most_bytes() const { return most_bytes_; }
  // `out` must be padded. A missing value is written as null.
  char* write(char* out, std::size_t row) const;

 private:
  void find_present_fields();
  [[nodiscard]] std::int64_t number_at(std::size_t row) const {
    return reinterpret_cast<const std::int64_t*>(values_)[row];
  }
  void prefetch_after(std::size_t row) const;
  char* write_present(char* out, std::size_t row) const;
  char* write_member(char* out, std::size_t row) const;
  char* write_struct(char* out, std::size_t row) const;
  char* write_sparse_struct(char* out, std::size_t row) const;
  char* write_array(char* out, std::size_t row) const;
  char* write_map(char* out, std::size_t row) const;
  char* write_other(char* out, std::size_t row) const;
  char* write_inlined(char* out, std::size_t row) const;

  const Column* column_;
  // The column's, a step nearer.
  const State* states_;
  const char* values_;
  const Offset* offsets_;
  Kind kind_;
  bool needs_escapes_ = false;
  bool inlined_ = false;
  bool omit_nulls_;
  std::size_t most_bytes_ = 0;
  Bytes key_;  // of a struct's field: "name":
  std::vector<JsonEncoder> children_;
  // Of a struct whose fields are often absent: a bit for each that is not. The first 64 fields have a word for each
  // row, and then the next 64.
  Vec<std::uint64_t> present_;
};

// A `json` column of the same values. Missing ones stay so.
Column encode_json(const Column& column, bool omit_nulls = false);

std::string json_string(std::string_view text);
// Appends compact JSON with line breaks and two spaces a level, as if it stood `level` levels deep.
void indent_json(Bytes& out, std::string_view compact, std::size_t level = 0);

}  // namespace treefold
