#include "recipes/workbench/trial_writing.h"

#include "base/database_address.h"
#include "engine/table_targets.h"
#include "formats/target_records.h"
#include "recipes/workbench/findings.h"
#include "values/gather.h"

namespace treefold {
namespace {

class DiscardedOutput final : public OutputStream {
 public:
  void write(std::string_view /*bytes*/) override {}
  void close() override {}
};

// It matters where a file must be one record. The partitions are not worked out, so each record counts as one.
std::size_t records_in_a_file(const Yaml& options, std::size_t all) {
  if (options.find("partition_by") != nullptr) return 1;
  const Yaml* split_rows = options.find("split_rows");
  return split_rows == nullptr ? all : std::min<std::uint64_t>(split_rows->as_count(), all);
}

void write_to_nowhere(const EndpointSyntax& target, const std::string& dataset, const Batch& batch, Context& context) {
  const Format& format = format_of_target(target);
  Writing writing{context, dataset, target.paths.front().span, target.options, batch.records.type};
  writing.options.form = Yaml::Form::map;
  const TargetRecords records(format, {}, writing);
  const std::size_t most = format.is_text ? records_in_a_file(target.options, batch.size()) : batch.size();
  for (std::size_t begin = 0; begin < batch.size(); begin += most) {
    DiscardedOutput output;
    const std::unique_ptr<Writer> writer = format.make_writer(writing);
    writer->begin(output);
    writer->prepare_at(records.of(slice(batch, begin, std::min(begin + most, batch.size()))), 0)();
    writer->finish();
  }
}

// None if the target has an error, which the outline tells.
std::vector<TableEndpoint> files_that_take(const std::string& dataset, const EndpointSyntax& target, Catalog& catalog,
                                           Context& context) try {
  if (target.error || target.options.find("schema") != nullptr) return {};
  if (is_database_address(target.paths.front().value)) return {};
  std::vector<TableEndpoint> files = one_for_each_table(target, catalog);
  std::erase_if(files, [&](const TableEndpoint& file) { return catalog.dataset(file.dataset).name != dataset; });
  for (const TableEndpoint& file : files) {
    if (file.options.find("partition_by") != nullptr) continue;
    make_target({dataset, file.paths.front(), file.options}, catalog.dataset(file.dataset).type, context);
  }
  return files;
} catch (const Error& error) {
  if (error.fault() == Fault::interrupted) throw;
  return {};
}

}  // namespace

std::vector<Diagnostic> try_writing(const std::string& dataset, const Batch& records, const MappingSyntax& mapping,
                                    Catalog& catalog, Context& context) {
  std::vector<Diagnostic> found;
  if (records.size() == 0) return found;
  OwnWarnings warnings(context);
  for (const EndpointSyntax& target : mapping.targets) {
    for (const TableEndpoint& file : files_that_take(dataset, target, catalog, context)) {
      try {
        write_to_nowhere(file, dataset, records, context);
      } catch (const Error& error) {
        if (error.fault() == Fault::interrupted) throw;
        add_new(found, error.diagnostics());
      }
    }
  }
  warnings.move_to(found);
  return found;
}

}  // namespace treefold
