// From the type that a reader finds in its files to the type of the source, by the options `schema`, `unknown_fields`,
// `all_text` and `types`.
#pragma once

#include <filesystem>

#include "formats/format.h"
#include "formats/stated_types.h"

namespace treefold {

using FieldPath = std::vector<std::string>;

// Gives what stands for a part of a type, or null to look inside that part.
using PartChange = std::function<TypePtr(const TypePtr& part, const FieldPath& path)>;
// A part in which nothing changes stays the same object.
TypePtr change_parts(const TypePtr& type, const PartChange& change);

// Throws mapping errors.
class SourceTyping {
 public:
  // `format` is null for what is no file.
  SourceTyping(const Yaml& options, const std::filesystem::path& folder, const Format* format);

  // The option `schema` is one of these.
  [[nodiscard]] const TypePtr& schema() const { return schema_; }
  [[nodiscard]] const std::shared_ptr<const Contract>& contract() const { return contract_; }
  [[nodiscard]] XmlContent content_at(const FieldPath& path) const { return stated_.content_at(path); }
  // Whether the reader has to look at the files for a type.
  [[nodiscard]] bool infers() const { return !schema_ || unknown_fields_ != UnknownFields::error; }
  [[nodiscard]] bool ignores_unknown_fields() const { return unknown_fields_ == UnknownFields::ignore; }
  // For Reading::stated_kinds.
  [[nodiscard]] std::optional<Kind> kind_at(const FieldPath& path) const;

  // From now on the numbers that are inferred there are text, as they were written.
  void read_as_written(FieldPath path) { written_.push_back(std::move(path)); }

  // What the reader is to decode.
  [[nodiscard]] TypePtr read_type(const Inference& inference) const;
  // Columns that are inferred from other text than the files', as the options make them.
  [[nodiscard]] TypePtr stated(const TypePtr& inferred) const;
  // The records that the source gives: the fields that are read and not ignored, then `more`, and then those that only
  // `types` knows of. Each of the last gets a warning.
  [[nodiscard]] TypePtr dataset_type(const TypePtr& read, std::span<const Field> more,
                                     std::vector<Diagnostic>& warnings) const;

 private:
  enum class UnknownFields : std::uint8_t { error, ignore, keep };

  StatedTypes stated_;
  TypePtr schema_;
  std::shared_ptr<const Contract> contract_;
  UnknownFields unknown_fields_ = UnknownFields::error;
  bool is_all_text_;
  bool is_flat_;
  std::vector<FieldPath> written_;
};

// `records` of a read type as those of its dataset's type. A field that was not read is null, or an empty array.
Column as_dataset(Column records, const TypePtr& type);

}  // namespace treefold
