// What the workbench knows of the schemas of sources and targets. A schema may be huge and recursive, so each answer
// has only the part of it that was asked for.
#pragma once

#include "treefold/workbench/contents.h"
#include "treefold/workbench/outline.h"

namespace treefold {

// The names of the fields on the way down. That of an incoming field begins with its dataset's.
using NamePath = std::vector<std::string>;

// The fields that a source's schema allows in one struct, and that its data lacks.
struct AllowedOutline {
  struct Lacking : OutlineField {
    bool has_fields = false;  // `fields` is always empty
  };

  NamePath owner;
  std::vector<Lacking> fields;
};

// One way for a target to write records by a schema.
struct SchemaUse {
  std::string root;
  std::string record;       // the element or the array in the root that holds the records; empty if each is a root
  std::string format;       // also the file's extension
  EndpointOptions options;  // beside `schema`
};

// An output field as the editor has it, which it can tell while the step has errors too.
struct GivenField {
  std::string name;
  bool is_node = false;
  std::vector<NamePath> from;  // the rows of a node's own sources, or the fields that a value is made of
  std::vector<GivenField> fields;
};

struct SchemaQuestion {
  GivenField step;
  std::vector<std::string> inputs;  // the datasets in which to look for matching names
  std::vector<NamePath> unfolded;   // beside what is mapped, required or proposed
};

struct SchemaField {
  enum class Standing : std::uint8_t {
    named,    // by the schema
    extra,    // an output field that the schema does not name, but allows
    foreign,  // one that it does not allow
  };

  std::string name;
  Standing standing = Standing::named;
  std::string type;                  // as the schema has it; empty for an object
  std::vector<std::string> choices;  // the first of its allowed values
  std::optional<std::string> fixed;
  bool is_required = false;
  bool repeats = false;
  bool is_alternative = false;  // in a choice
  bool takes_value = false;     // and not only fields
  bool has_fields = false;

  std::optional<std::string> given;  // the name of the output field that stands for it
  std::size_t missing = 0;           // required values that are not mapped, here and below
  bool starts_open = false;          // something in it is mapped, missing or proposed
  std::vector<SchemaField> fields;   // only if it starts open, or was asked for
};

struct NameMatch {
  NamePath member;  // from below the record
  NamePath field;
};

struct TargetSchema {
  SchemaField record;
  std::size_t required = 0;  // values, the missing ones among them
  // Taken in this order, each finds the nodes above it made.
  std::vector<NameMatch> matches;
};

// The first records as a target would write them, but indented. It is there even if it is not valid.
struct Written {
  std::string format;
  std::vector<std::string> documents;
  std::size_t records = 0;  // that were written and validated
  bool is_cut = false;      // `documents` has only the start of that
  bool is_all = true;       // as in Preview
  bool is_exact = true;
  bool has_schema = false;
  std::vector<Diagnostic> misfits;     // of the fields, which the outline has too
  std::vector<Diagnostic> violations;  // by the values; they are looked for once the fields fit
};

}  // namespace treefold
