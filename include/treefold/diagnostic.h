// How Treefold reports what went wrong. Every failure leaves the library as an `Error`, which carries
// `Diagnostic`s: plain data that each front end shows in the same way.
#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <vector>

namespace treefold {

enum class Severity : std::uint8_t { error, warning };

// Whose fault a failure is. The values are the command line's exit codes.
enum class Fault : std::uint8_t { data = 1, mapping = 2, resource = 3, interrupted = 130 };

// A stretch of one line of a mapping. Lines and columns count from 1, and columns count characters.
struct MappingPlace {
  std::string file;
  std::size_t line = 0;
  std::size_t column = 0;
  std::size_t length = 0;
  std::string line_text;
};

// A place in the data. A number that is unknown, or that the format lacks, is 0.
struct DataPlace {
  std::string file;
  std::uint64_t line = 0;
  std::uint64_t column = 0;
  std::uint64_t row = 0;
  std::string path;
};

struct Diagnostic {
  Severity severity = Severity::error;
  std::string code;  // stable, for programs: "unknown-field"
  std::string message;
  std::optional<MappingPlace> span;
  std::optional<DataPlace> place;
  std::vector<std::string> candidates;  // names that may have been meant
  std::string hint;                     // the remedy
};

class Error : public std::exception {
 public:
  // `diagnostics` holds at least one.
  Error(Fault fault, std::vector<Diagnostic> diagnostics);

  [[nodiscard]] Fault fault() const { return fault_; }
  [[nodiscard]] const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }
  [[nodiscard]] const char* what() const noexcept override { return diagnostics_.front().message.c_str(); }

  // Copies with more detail in the first diagnostic.
  [[nodiscard]] Error with_hint(std::string hint) const;
  [[nodiscard]] Error with_candidates(std::vector<std::string> candidates) const;
  [[nodiscard]] Error with_place(std::optional<DataPlace> place) const;

 private:
  Fault fault_;
  std::vector<Diagnostic> diagnostics_;
};

// The diagnostic as a terminal shows it, ending in a line feed.
std::string render(const Diagnostic& diagnostic, bool color = false);

}  // namespace treefold
