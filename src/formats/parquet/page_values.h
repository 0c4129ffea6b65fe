// The values of a leaf's pages, laid out as in a column. libparquet undoes the encodings. The dictionary is ours,
// so that its entries are converted once.
#pragma once

#include <parquet/column_page.h>
#include <parquet/schema.h>

#include "formats/format.h"
#include "values/column.h"

namespace treefold {

// Whether `make_page_values` can give the leaf's values as `type`.
bool has_plain_values(const parquet::ColumnDescriptor& leaf, const Type& type);

// Its members throw DamagedFile, and what libparquet throws.
class PageValues : public Interface {
 public:
  virtual void set_dictionary(const parquet::DictionaryPage& page) = 0;
  // `bytes` are what follows the levels, and must last while values are decoded from them.
  virtual void start_page(const parquet::DataPage& page, std::span<const std::uint8_t> bytes) = 0;
  // About so many values will be decoded before they are taken.
  virtual void reserve(std::size_t count) = 0;
  // Adds the page's next values to those that wait to be taken.
  virtual void decode(std::size_t count) = 0;
  // `shape` has the type, the size and the states, and gets the values in its present rows. Throws BadValue for one
  // that is none of the type.
  virtual Column take(Column shape) = 0;
};

std::unique_ptr<PageValues> make_page_values(const parquet::ColumnDescriptor& leaf);

}  // namespace treefold
