// Sources that stay in memory while their mapping changes.
#pragma once

#include <map>
#include <set>

#include "mapping/mapping.h"
#include "values/batch.h"

namespace treefold {

struct OpenSource {
  TypePtr type;  // of the whole input
  Batch rows;
  bool is_all = true;  // false if it was too large to keep
  std::vector<Diagnostic> warnings;
  std::uint64_t version = 0;  // differs from that of every other reading
  Yaml options;               // that it was read with, in whose text the `warnings` lie

  // At their places in the present text.
  [[nodiscard]] std::vector<Diagnostic> warnings_in(const EndpointSyntax& source) const;
};

// Of the fields that are read as they were written.
using WrittenPaths = std::set<std::vector<std::string>>;

class OpenSources {
 public:
  explicit OpenSources(Context& context) : context_(&context) {}

  // Reads it unless its files and options are as they were. The result lasts until `keep_only`.
  const OpenSource& open(const EndpointSyntax& source, const std::filesystem::path& folder,
                         const WrittenPaths& written);
  void keep_only(const std::vector<EndpointSyntax>& sources);
  // How often a source has been read.
  [[nodiscard]] std::uint64_t readings() const { return readings_; }

 private:
  struct Entry {
    std::string stamp;
    std::map<WrittenPaths, OpenSource> readings;
  };

  Context* context_;
  std::map<std::string, Entry> entries_;  // by paths and options, so that a renamed source stays open
  std::uint64_t readings_ = 0;
};

// A text that is equal for equal trees.
std::string fingerprint(const Yaml& yaml);

}  // namespace treefold
