#include "formats/xml/inference.h"

#include "base/parallel.h"
#include "base/strings.h"
#include "formats/contract.h"
#include "formats/xml/shape.h"
#include "values/xml/decoder.h"

namespace treefold {
namespace {

std::optional<XmlPath> split_of(const Yaml& options) {
  const Yaml* option = options.find("split");
  if (option == nullptr) return std::nullopt;
  XmlPath path(option->as_text());
  for (const PathSegment& segment : path.parsed().segments) {
    for (const PathSelector& selector : segment.selectors) {
      if (!selector.name.starts_with('@') && selector.name != kXmlText) continue;
      throw mapping_error("bad-path", path.parsed().span_of(segment), "a record of XML is an element")
          .with_hint("end `split` at the element, and name this part in `keep`");
    }
  }
  return path;
}

// What the schema says of all elements that `split` may match below these roots. Null if it says nothing.
const SchemaNode* record_node(const Contract& contract, const std::set<xsd::Name>& roots, const XmlPath* split) {
  std::vector<std::pair<const SchemaNode*, XmlPath::States>> ways;
  for (const auto& [uri, name] : roots) {
    if (const auto root = contract.xsd()->global_element(uri, name)) ways.emplace_back(root->node, PathMatcher::kRoot);
  }
  if (const auto likely = contract.schema->roots(contract.root_name ? &*contract.root_name : nullptr);
      ways.empty() && likely.size() == 1) {
    ways.emplace_back(likely.front().node, PathMatcher::kRoot);
  }
  std::set seen(ways.begin(), ways.end());
  std::vector<const SchemaNode*> matches;
  for (std::size_t next = 0; next < ways.size(); ++next) {
    const auto [node, states] = ways[next];
    if (split == nullptr || split->matches(states)) matches.push_back(node);
    for (const SchemaMember& member :
         split != nullptr ? std::span(node->shape().members) : std::span<const SchemaMember>()) {
      const XmlPath::States below = member.name.starts_with('@') || member.name == kXmlText
                                        ? 0
                                        : split->possible(states, local_name(member.name));
      if (below != 0 && seen.emplace(member.node, below).second) ways.emplace_back(member.node, below);
    }
  }
  return matches.empty() ? nullptr : &contract.xsd()->structure().any_of(matches);
}

class XmlSurvey {
 public:
  // A file has a root that the schema knows and this survey has not reckoned with.
  struct NewRoot {
    xsd::Name name;
  };

  // The records are in several, and so each must say its own.
  struct SeveralNamespaces {};

  XmlSurvey(const Reading& reading, const XmlOptions& options, std::set<xsd::Name> roots, bool notes_namespace)
      : reading_(reading),
        options_(options),
        pruner_(options.keep),
        shapes_{reading, options.tree.is_lossless, notes_namespace},
        findings_{.roots = std::move(roots), .notes_namespace = notes_namespace},
        shape_(shapes_, {},
               reading.contract ? record_node(*reading.contract, findings_.roots, options.cutting().split) : nullptr) {}

  XmlFindings run(Extent extent) && {
    Inference& inference = shapes_.inference;
    inference.is_final = observe(options_.tree.is_lossless ? Extent::whole : extent);
    XmlDocument& document = shapes_.document;
    document.prefixes = findings_.prefixes;
    if (start_ && !start_->default_uri.empty() && !start_->root_uri.empty())
      document.prefixes.entries.insert(document.prefixes.entries.begin(), {"", start_->default_uri});
    if (start_ && options_.split) document.root = document.prefixes.qualified(start_->root_uri, start_->root_name);
    document.record = document.prefixes.qualified(record_uri_, findings_.record_name);
    const TypePtr records = record_type(shape_.field());
    inference.type = with_document(*with_name_column(records), std::make_shared<const XmlDocument>(document));
    for (std::size_t path = 0; path < options_.keep.size(); ++path) {
      if (pruner_.has_matched()[path]) continue;
      inference.is_unstable = true;
      const Text& text = options_.keep[path].parsed().text;
      if (!inference.is_final) continue;
      inference.warnings.push_back(
          {.diagnostic =
               warning("no-match", text.span, fmt::format("the path {} of `keep` matches nothing", excerpt(text.value)),
                       "its $ is the record's own element, after any `split`; letter case counts")});
    }
    findings_.inference = std::move(inference);
    if (findings_.record_name.empty() && start_) {
      document.record = document.prefixes.qualified(start_->root_uri, "record");
      findings_.inference.type =
          with_document(*findings_.inference.type, std::make_shared<const XmlDocument>(document));
    }
    return std::move(findings_);
  }

 private:
  // Says whether it saw the whole input. The sizes are fixed, so that the guess does not depend on the run's settings.
  bool observe(Extent extent) {
    constexpr std::size_t kSampleBytes = std::size_t{2} << 20;
    constexpr std::size_t kChunkBytes = std::size_t{256} << 10;
    XmlCutting cutting = options_.cutting();
    cutting.tree.listed = &findings_.prefixes;
    cutting.tree.extends_list = true;
    cutting.tree.notes_namespace = findings_.notes_namespace;
    std::optional<XmlCutter> cutter;
    std::size_t opened = 0;
    std::size_t seen = 0;
    const auto has_more = [&] { return (cutter && !cutter->has_ended()) || opened < reading_.files.size(); };
    MorselRun run(reading_.context.threads);
    const MorselRun::Lane lane = run.add_lane();
    run.run([&]() -> MorselRun::Work {
      while (has_more() && (extent == Extent::whole || seen < kSampleBytes)) {
        if (!cutter || cutter->has_ended()) cutter.emplace(reading_, opened++, cutting);
        auto chunk = cutter->next(kChunkBytes);
        if (!is_of_schema(cutter->start())) continue;
        if (!start_) start_ = cutter->start();
        if (!chunk) continue;
        seen += chunk->tree.memory();
        return [&, held = std::make_shared<XmlChunk>(std::move(*chunk))](std::size_t morsel) {
          run.in_turn(lane, {morsel}, [&] { observe(*held); });
        };
      }
      return nullptr;
    });
    return !has_more();
  }

  [[nodiscard]] bool is_of_schema(const XmlCutter::Start& start) const {
    if (!reading_.contract || findings_.roots.contains({start.root_uri, start.root_name})) return true;
    if (reading_.contract->xsd()->global_element(start.root_uri, start.root_name))
      throw NewRoot{{start.root_uri, start.root_name}};
    return false;
  }

  void observe(XmlChunk& chunk) {
    if (!options_.keep.empty()) pruner_.prune(chunk.tree, chunk.records);
    if (!chunk.tree.unlisted_prefix.empty())
      shapes_.document.caveat =
          fmt::format("values use a prefix ({}) that stands for several namespaces", chunk.tree.unlisted_prefix);
    for (const XmlTree::Index record : chunk.records) {
      if (findings_.record_name.empty()) {
        findings_.record_name = chunk.tree.name(record);
        record_uri_ = chunk.tree.space(record).uri;
      }
      has_several_names_ |= chunk.tree.name(record) != findings_.record_name;
      if (chunk.tree.space(record).uri != record_uri_ && !findings_.notes_namespace) {
        if (options_.tree.is_lossless && !reading_.contract) throw SeveralNamespaces();
        shapes_.document.caveat = "the records are in several namespaces, and all get the first";
      }
      shape_.observe(chunk.tree, record);
    }
  }

  TypePtr record_type(Field element) {
    TypePtr type = findings_.element_type = element.type;
    if (options_.column == nullptr && type->kind == Kind::structure) return type;
    std::vector<Field> fields;
    const bool is_exact = options_.tree.is_lossless || reading_.contract || type->is_xml;
    if (options_.column != nullptr) {
      fields.push_back({.name = options_.column->as_text().value, .type = plain_type(Kind::json), .may_repeat = true});
    } else if (type->kind != Kind::null && (type != blank_xml_type() || is_exact)) {
      element.name = kXmlValue;
      element.inlined = type->kind == Kind::map;
      if (is_exact && !element.inlined) shapes_.document.text_field = kXmlValue;
      fields.push_back(std::move(element));
    }
    return as_inferred(struct_type(std::move(fields)));
  }

  TypePtr with_name_column(const TypePtr& records) {
    const Yaml* option = options_.name_column;
    if (option == nullptr && !(has_several_names_ && options_.tree.is_lossless)) return records;
    findings_.name_column = option != nullptr ? option->as_text().value : std::string(kXmlName);
    std::vector<Field> fields = records->fields;
    if (option != nullptr && std::ranges::count(fields, findings_.name_column, &Field::name) != 0)
      throw taken_column_error(reading_, "name_column");
    fields.push_back({findings_.name_column, plain_type(Kind::string)});
    return with_fields(*records, std::move(fields));
  }

  const Reading& reading_;
  const XmlOptions& options_;
  XmlPruner pruner_;
  XmlShapes shapes_;
  XmlFindings findings_;
  XmlShape shape_;
  std::optional<XmlCutter::Start> start_;
  std::string record_uri_;
  bool has_several_names_ = false;
};

}  // namespace

XmlOptions::XmlOptions(const Reading& reading)
    : split(split_of(reading.options)),
      column(reading.options.find("column")),
      name_column(reading.options.find("name_column")) {
  for (const Yaml& path : reading.options.list("keep")) keep.emplace_back(path.as_text());
  tree.is_lossless = reading.options.flag("lossless");
  tree.has_text_nodes =
      tree.is_lossless || reading.options.find("types") != nullptr || reading.options.find("schema") != nullptr;
}

XmlFindings infer_xml(const Reading& reading, const XmlOptions& options, Extent extent) {
  bool notes_namespace = false;
  for (std::set<xsd::Name> roots;;) {
    try {
      return XmlSurvey(reading, options, roots, notes_namespace).run(extent);
    } catch (const XmlSurvey::SeveralNamespaces&) {
      notes_namespace = true;
    } catch (const XmlSurvey::NewRoot& root) {
      roots.insert(root.name);
    }
  }
}

}  // namespace treefold
