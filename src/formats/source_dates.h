// How the dates and timestamps of one source are spelled.
//
// With `date_format` they are as it says, or ISO 8601. Without it, a field that `types` declares a date or a timestamp
// may have any common spelling, and the first value that can be read in only one way says whether the day or the
// month comes first in that field.
#pragma once

#include <deque>
#include <map>

#include "base/errors.h"
#include "base/yaml.h"
#include "values/builder.h"
#include "values/date_format.h"
#include "values/date_spelling.h"

namespace treefold {

class SourceDates {
 public:
  explicit SourceDates(const Yaml& options);

  // For readers, on any thread.

  // In place of `push_parsed`, for a builder of any type that is part of the type which the scan was given. Throws
  // BadValue, or WrongGuess where more of the input may settle the spelling.
  void push(ColumnBuilder& builder, std::string_view text, char decimal_mark = '.');
  [[nodiscard]] bool has_formats() const { return !formats_.empty(); }
  // A date or a timestamp, for a text in one of the formats of `date_format`; otherwise Kind::null.
  [[nodiscard]] Kind kind_of(std::string_view text) const;
  // Whether `push` reads more than ISO 8601 as this type.
  [[nodiscard]] bool reads_spellings_as(const Type& type) const;
  // Whether an error is the fault of a whole field, whose day and month could swap, and not of one record.
  [[nodiscard]] static bool is_doubt(const Error& error);

  // For the source.

  [[nodiscard]] const std::vector<Diagnostic>& warnings() const { return warnings_; }
  // `stated`, with a type of their own for the dates that `found` does not already hold as such.
  TypePtr watch(const TypePtr& stated, const Type& found);
  // The watched fields of `type` whose order is not known.
  [[nodiscard]] std::optional<Usage> undecided_in(const Type& type) const;

  // What inferring has found, for each watched field, and the same for dates that watch the same fields.
  using Orders = std::map<std::string, std::pair<DateOrder, std::string>>;
  [[nodiscard]] Orders orders() const;
  void recall(const Orders& orders);

  enum class Phase : std::uint8_t {
    inferring,  // on one thread: `push` notes the order that values show, and adds nulls
    guessed,
    final,
  };
  Phase phase = Phase::final;

 private:
  struct Watched {
    std::string path;
    TypePtr type;
    std::optional<DateOrder> order;
    std::string example;  // that showed the order
  };

  TypePtr watch(const TypePtr& stated, const Type* found, const std::string& path);
  bool use_undecided(const Type& type, Usage& usage) const;
  void push_formatted(ColumnBuilder& builder, std::string_view text) const;
  void push_spelled(ColumnBuilder& builder, std::string_view text, Watched& field) const;

  std::vector<DateFormat> formats_;
  std::vector<Diagnostic> warnings_;
  std::deque<Watched> watched_;
};

}  // namespace treefold
