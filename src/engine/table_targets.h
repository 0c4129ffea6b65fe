// A target with `${table}` in its path writes every output of a step, each to a file of its own.
#pragma once

#include "engine/bound_job.h"
#include "formats/format.h"

namespace treefold {

struct TableEndpoint : EndpointSyntax {
  std::optional<LinkedPlace> linked;
};

// Of a target that is a file. Throws a mapping error.
const Format& format_of_target(const EndpointSyntax& target);

// All outputs of a step, or the one dataset of that name.
std::vector<Dataset> datasets_of(const Text& name, Catalog& catalog);

// A target for each table. One that names no ${table} stays as it is. None has the option `nest_mapping`.
std::vector<TableEndpoint> one_for_each_table(const EndpointSyntax& target, Catalog& catalog);

// What the option `nest_mapping` asks for, if the target has it. `tables` are those that were made for it.
std::optional<TextFile> nest_mapping_of(const EndpointSyntax& target, std::span<const BoundTarget> tables,
                                        Catalog& catalog, const Context& context);

}  // namespace treefold
