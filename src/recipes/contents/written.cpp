// The first records go through the target's own writer twice, into memory: without the schema's validator for the
// text, so that an invalid document can be seen too, and with it for what is wrong.
#include "base/reject_rules.h"
#include "base/strings.h"
#include "formats/contract.h"
#include "formats/target_records.h"
#include "recipes/contents/targets.h"
#include "recipes/workbench/draft.h"
#include "values/gather.h"
#include "values/json/encoder.h"

namespace treefold {
namespace {

constexpr std::size_t kMostWrittenBytes = std::size_t{64} << 10;
constexpr std::size_t kMostViolations = 5;

class TextInMemory final : public OutputStream {
 public:
  void write(std::string_view bytes) override { text += bytes; }
  void close() override {}

  std::string text;
};

// Without `ends`, what the schema asks of the whole file is not checked.
std::string write_to_memory(const Format& format, const Writing& writing, const Batch& records, bool ends = true) {
  TextInMemory output;
  const std::unique_ptr<Writer> writer = format.make_writer(writing);
  writer->begin(output);
  if (records.size() != 0) writer->prepare(records)();
  if (ends) writer->finish();
  return std::move(output.text);
}

Partitioning partitioning_of(const EndpointSyntax& target, const Type& records) {
  Partitioning partitioning{.names = partition_names(target.options)};
  for (const std::string& name : partitioning.names) {
    const std::optional<std::size_t> field = records.find_field(name);
    if (field && target.paths.front().value.find("${" + name + "}") == std::string::npos)
      partitioning.left_out.push_back(*field);
  }
  return partitioning;
}

// A filter may let few of the first rows through.
SampledRows first_records(Draft& draft, const Dataset& dataset, std::size_t records) {
  constexpr std::size_t kGrowth = 32;
  std::size_t count = records + 1;
  SampledRows rows = draft.rows(dataset, count);
  while (!rows.is_all && rows.batch.size() < records / 2 && count < Sampler::kTableRows) {
    count = std::min(count * kGrowth, Sampler::kTableRows);
    rows = draft.rows(dataset, count);
  }
  rows.is_all &= rows.batch.size() <= records;
  rows.batch = slice(rows.batch, 0, std::min(records, rows.batch.size()));
  return rows;
}

class TrialTarget {
 public:
  TrialTarget(const EndpointSyntax& target, const Dataset& dataset, Context& context)
      : format_(&format_of_target(target)),
        writing_{context, dataset.name, target.paths.front().span, target.options, dataset.type},
        partitioning_(partitioning_of(target, *dataset.type)),
        records_(*format_, partitioning_, writing_, &misfits_) {
    writing_.options.form = Yaml::Form::map;
    if (format_->is_text) return;
    throw mapping_error("bad-option", writing_.span,
                        fmt::format("{} is not text, so it cannot be shown", format_->name));
  }

  Written write(const SampledRows& rows) const {
    Written written{.format = format_->name,
                    .records = rows.batch.size(),
                    .is_all = rows.is_all,
                    .is_exact = rows.is_exact,
                    .has_schema = writing_.contract != nullptr};
    const Batch records = records_.of(rows.batch);
    add_documents(written, records);
    try {
      misfits_.raise();
    } catch (const Error& error) {
      written.misfits = error.diagnostics();
    }
    if (written.has_schema && written.misfits.empty()) add_violations(written, records);
    return written;
  }

 private:
  [[nodiscard]] bool has_one_record_a_document() const {
    if (format_->name != "xml") return false;
    if (writing_.contract) return writing_.type->document->root.empty();
    if (const Yaml* root = writing_.options.find("root")) return root->as_text().value.empty();
    const auto& document = writing_.type->document;
    return document && document->names_are_defaults && document->root.empty();
  }

  [[nodiscard]] std::vector<Batch> files_of(const Batch& records) const {
    const Yaml* option = writing_.options.find("split_rows");
    const bool is_lone = has_one_record_a_document() || format_->name == "ndjson";
    if (!is_lone && option == nullptr) return {records};
    const std::size_t rows = is_lone ? 1 : std::max<std::size_t>(option->as_count(), 1);
    std::vector<Batch> files;
    for (std::size_t begin = 0; begin < records.size(); begin += rows)
      files.push_back(slice(records, begin, begin + std::min(rows, records.size() - begin)));
    return files;
  }

  // With a schema, the type has the names of the root and the record.
  [[nodiscard]] Writing writing_to_show() const {
    Writing shown = writing_;
    std::erase_if(shown.options.entries, [&](const YamlEntry& option) {
      const std::string& key = option.key.value;
      return key == "pretty" || key == "encoding" || (shown.contract && (key == "root" || key == "record"));
    });
    if (format_->name != "ndjson")
      shown.options.entries.push_back({{.value = "pretty"}, yaml_scalar({.value = "true"})});
    shown.contract = nullptr;
    return shown;
  }

  void add_documents(Written& written, const Batch& records) const {
    const Writing shown = writing_to_show();
    std::size_t room = kMostWrittenBytes;
    for (const Batch& file : files_of(records)) {
      std::string text = write_to_memory(*format_, shown, file);
      if (format_->name == "ndjson") {
        Bytes indented;
        indent_json(indented, trim(text));
        text = view(indented);
      }
      written.is_cut = text.size() > room;
      if (written.is_cut) {
        while (room > 0 && !starts_character(text[room])) --room;
        text.resize(room);
      }
      room -= text.size();
      if (!text.empty()) written.documents.push_back(std::move(text));
      if (written.is_cut) return;
    }
  }

  void add_violations(Written& written, const Batch& records) const {
    const bool is_certain = written.is_exact && !RejectRules(writing_.options, writing_.dataset).takes_records;
    const auto attempt = [&](const auto& check) {
      try {
        check();
      } catch (const Error& error) {
        if (error.fault() == Fault::interrupted) throw;
        Diagnostic fault = error.diagnostics().front();
        if (!is_certain && fault.code == "invalid") fault.severity = Severity::warning;
        if (written.violations.size() < kMostViolations &&
            std::ranges::count(written.violations, fault.message, &Diagnostic::message) == 0)
          written.violations.push_back(std::move(fault));
      }
    };
    const std::unique_ptr<Writer> checker = format_->make_writer(writing_);
    for (std::size_t row = 0; row < records.size(); ++row)
      attempt([&] { checker->check_records(slice(records, row, row + 1)); });

    // What only a whole file shows, such as a second root. Which records share a partition is not known here.
    if (writing_.options.find("split_rows") != nullptr || !partitioning_.empty()) return;
    if (records.size() == 0 && writing_.options.flag("skip_empty")) return;
    Writing whole = writing_;
    whole.were_checked = true;
    if (written.violations.empty() || has_one_record_a_document())
      attempt([&] { write_to_memory(*format_, whole, records, written.is_all); });
  }

  const Format* format_;
  Writing writing_;
  Partitioning partitioning_;
  ErrorList misfits_;
  TargetRecords records_;
};

Written try_target(Draft& draft, const EndpointSyntax& target, std::size_t records, Context& context) {
  const Dataset dataset = draft.catalog().dataset(target.dataset);
  const SampledRows rows = first_records(draft, dataset, records);
  return TrialTarget(target, dataset, context).write(rows);
}

}  // namespace

Written Workbench::written(const Mapping& mapping, const std::string& dataset, std::size_t records) {
  const MemoryScope scope(state_->context->memory);
  Draft draft = state_->draft_to_sample(mapping);
  return try_target(draft, likeliest_target(draft.syntax(), dataset), records, *state_->context);
}

std::vector<Diagnostic> Workbench::violations(const Mapping& mapping, std::size_t records) {
  const MemoryScope scope(state_->context->memory);
  Draft draft = state_->draft_to_sample(mapping);
  std::vector<Diagnostic> all;
  for (const EndpointSyntax& target : draft.syntax().targets) {
    if (target.error || target.options.find("schema") == nullptr) continue;
    try {
      std::ranges::move(try_target(draft, target, records, *state_->context).violations, std::back_inserter(all));
    } catch (const Error& error) {
      if (error.fault() == Fault::interrupted) throw;
      // A value that cannot be given its member's type. The outline and the preview tell of all else.
      const Diagnostic& fault = error.diagnostics().front();
      const std::optional<MappingPlace> own = target.paths.front().span.place();
      if (error.fault() == Fault::data && fault.span && own && fault.span->line == own->line) all.push_back(fault);
    }
  }
  return all;
}

}  // namespace treefold
