#include "formats/target.h"

#include "base/errors.h"
#include "base/strings.h"
#include "formats/format_choice.h"

namespace treefold {

struct Target::State {
  Writing writing;
  std::string path;
  Compression compression = Compression::none;
  std::optional<std::size_t> value;  // the column that stands for the record
  std::unique_ptr<OutputStream> compressor;
  OutputStream* output = nullptr;
  std::unique_ptr<Writer> writer;
};

Target::Target(TargetSpec spec, TypePtr records, Context& context) {
  const std::string owner = "the target " + spec.dataset;
  check_option_names(spec.options, Side::target, owner);
  const Format& format = choose_format(spec.options, spec.path.value, spec.path.span, "ndjson");
  check_options(spec.options, format, Side::target, owner);
  spec.options.form = Yaml::Form::map;
  state_ = std::make_unique<State>(
      State{.writing = {context, std::move(spec.dataset), spec.path.span, std::move(spec.options), std::move(records)},
            .path = spec.path.value});
  Writing& writing = state_->writing;
  // In any other format, the option `compression` is the writer's.
  state_->compression = choose_compression(format.is_text ? writing.options : Yaml(), state_->path);
  if (const Yaml* option = writing.options.find("value")) {
    const std::string& name = option->as_text().value;
    state_->value = writing.type->find_field(name);
    if (!state_->value) {
      throw unknown_name_error("unknown-field", option->span(),
                               fmt::format("no field {} in {}", excerpt(name), writing.dataset), name,
                               writing.type->field_names());
    }
    writing.type = TypePtr(writing.type->fields[*state_->value].type);
  }
  state_->writer = format.make_writer(writing);
}

Target::~Target() = default;

bool Target::is_stream() const { return file_system_of(state_->path).kind_of(state_->path) == FileKind::stream; }

void Target::open(Commit& commit) {
  state_->output = &commit.create(file_system_of(state_->path), state_->path);
  if (state_->compression != Compression::none) {
    state_->compressor = compressing(*state_->output, state_->compression);
    state_->output = state_->compressor.get();
  }
  state_->writer->begin(*state_->output);
}

std::function<void()> Target::prepare(const Batch& batch) {
  if (batch.size() == 0) return [] {};
  if (!state_->value) return state_->writer->prepare(batch);
  return state_->writer->prepare({batch.records.children[*state_->value], batch.ordinals});
}

void Target::finish() {
  state_->writer->finish();
  state_->output->close();
}

std::vector<std::string> Target::files() const { return {state_->path}; }

}  // namespace treefold
