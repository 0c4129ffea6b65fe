// Our own parser reads the files, so that its limits hold and nothing else is loaded. The validator gets them written
// out again, with each element on its old line.
#include "schemas/xsd/documents.h"

#include "base/strings.h"
#include "storage/xml_text.h"
#include "values/xml/markup.h"
#include "values/xml/scope.h"

namespace treefold::xsd {
namespace {

constexpr std::size_t kMostDepth = 200;
constexpr std::size_t kMostParticles = 5000;  // the validator's time grows with their square

constexpr std::string_view kBuiltIns =
    "anyType anySimpleType string normalizedString token language Name NCName NMTOKEN NMTOKENS ID IDREF IDREFS ENTITY "
    "ENTITIES QName NOTATION anyURI base64Binary hexBinary boolean decimal integer nonPositiveInteger negativeInteger "
    "nonNegativeInteger positiveInteger long int short byte unsignedLong unsignedInt unsignedShort unsignedByte float "
    "double duration dateTime date time gYear gYearMonth gMonth gMonthDay gDay";

// Most schemas import these by an address.
const std::string kXmlAttributesPath = "(the attributes of xml:)";
constexpr std::string_view kXmlAttributes = R"(
<schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="http://www.w3.org/XML/1998/namespace">
  <attribute name="lang"><simpleType><union memberTypes="language">
    <simpleType><restriction base="string"><length value="0"/></restriction></simpleType>
  </union></simpleType></attribute>
  <attribute name="space"><simpleType>
    <restriction base="token"><enumeration value="default"/><enumeration value="preserve"/></restriction>
  </simpleType></attribute>
  <attribute name="base" type="anyURI"/>
  <attribute name="id" type="ID"/>
  <attributeGroup name="specialAttrs">
    <attribute ref="xml:lang"/><attribute ref="xml:space"/><attribute ref="xml:base"/><attribute ref="xml:id"/>
  </attributeGroup>
</schema>)";

void write_part(XmlMarkup& markup, const Part& part, std::uint64_t& line) {
  static const std::string uri(kNamespace);
  if (part.parent != nullptr && part.line > line)
    markup.add_text(std::string(part.line - std::exchange(line, part.line), '\n'));
  for (const auto& [name, value] : part.attributes) {
    if (const auto prefix = declared_by(name)) markup.declare(*prefix, value);
  }
  markup.open(part.tag, &uri, "xs");
  for (const auto& [name, value] : part.attributes) {
    if (!declared_by(name)) markup.add_attribute(name, value);
  }
  for (const Part* child : part.children) write_part(markup, *child, line);
  markup.close();
}

}  // namespace

bool Part::has(std::string_view attribute) const {
  return std::ranges::any_of(attributes, [&](const auto& own) { return own.first == attribute; });
}

const std::string& Part::operator[](std::string_view attribute) const {
  static const std::string none;
  const auto found = std::ranges::find_if(attributes, [&](const auto& own) { return own.first == attribute; });
  return found == attributes.end() ? none : found->second;
}

const Part* Part::child(std::initializer_list<std::string_view> tags) const {
  const auto found =
      std::ranges::find_if(children, [&](const Part* part) { return std::ranges::count(tags, part->tag) != 0; });
  return found == children.end() ? nullptr : *found;
}

Name Part::resolve(std::string_view qualified) const {
  qualified = trim(qualified);
  const std::string_view prefix = prefix_in(qualified);
  const std::string declaration = prefix.empty() ? "xmlns" : fmt::format("xmlns:{}", prefix);
  const Part* holder = this;
  while (holder->parent != nullptr && !holder->has(declaration)) holder = holder->parent;
  const std::string uri = prefix == "xml" ? std::string(kXmlNamespace) : (*holder)[declaration];
  return {uri.empty() && document->borrows_target ? document->target : uri, std::string(local_name(qualified))};
}

Name Part::declared_name() const {
  const bool usually = tag == "element" ? document->qualifies_elements : document->qualifies_attributes;
  const bool is_qualified = parent->parent == nullptr || (has("form") ? (*this)["form"] == "qualified" : usually);
  return {is_qualified ? document->target : "", std::string(trim((*this)["name"]))};
}

class Documents::Parser final : public XmlParser {
 public:
  Parser(std::string_view text, Documents& all, const Document& document)
      : XmlParser(text), all_(&all), document_(&document) {
    advance();
  }

  Part* root = nullptr;
  std::vector<Part*> references;  // to other documents

 private:
  void on_start(std::string_view name, XmlAttributes attributes) override {
    const bool is_ours = scope_.uri(scope_.enter(name, attributes)) == kNamespace;
    const std::string_view tag = local_name(name);
    if (depth() != open_.size() + 1 || (is_ours && tag == "annotation" && depth() > 1)) return;
    if (!is_ours || (tag == "schema") != (depth() == 1)) {
      throw BadXml("bad-schema", fmt::format("<{}> has no place here in an XSD", name),
                   "the root of one is <xs:schema>");
    }
    Part& part = all_->parts_.emplace_back(Part{.tag = std::string(tag), .document = document_, .line = line()});
    for (; *attributes != nullptr; attributes += 2) {
      const auto prefix = declared_by(attributes[0]);
      if (prefix || prefix_in(attributes[0]).empty()) part.attributes.emplace_back(attributes[0], attributes[1]);
      if (prefix && !prefix->empty() && all_->prefixes_.uri_of(*prefix) == nullptr)
        all_->prefixes_.entries.emplace_back(*prefix, attributes[1]);
    }
    if (open_.empty()) {
      root = &part;
    } else {
      part.parent = open_.back();
      open_.back()->children.push_back(&part);
    }
    if (tag == "redefine" || tag == "override" || tag == "assert" || tag == "assertion" || tag == "alternative" ||
        tag == "openContent") {
      throw BadXml("bad-schema", fmt::format("<{}> is not supported", name),
                   tag == "redefine" ? "include a copy of that schema with the changes in it"
                                     : "it is XSD 1.1, and this is XSD 1.0");
    }
    if (tag == "include" || tag == "import") references.push_back(&part);
    open_.push_back(&part);
  }
  void on_end(std::string_view /*name*/) override {
    scope_.leave();
    if (depth() == open_.size()) open_.pop_back();
  }
  void on_text(std::string_view /*text*/) override {}

  Documents* all_;
  const Document* document_;
  XmlScope scope_;
  std::vector<Part*> open_;
};

Documents::Documents(SchemaFiles& files, const std::string& path) : files_(&files) {
  for (const std::string& name : split(kBuiltIns, ' '))
    built_ins_[name] = {.tag = "builtIn", .attributes = {{"name", name}}};
  load(path, "", 0);
  for (const Part& part : parts_) {
    if (part.tag == "complexType" || part.tag == "simpleType" || part.has("substitutionGroup")) weight_of(part, 0);
  }
}

Error Documents::error(const Part& part, std::string message) const {
  return files_->error(part.document->path, part.line, std::move(message));
}

// `target` is that of a document which includes it.
std::size_t Documents::load(const std::string& path, const std::string& target, std::size_t depth) {
  const auto known = std::ranges::find_if(documents_, [&](const Document& other) {
    return other.path == path && (other.target == target || (!other.borrows_target && !other.target.empty()));
  });
  if (known != documents_.end()) return static_cast<std::size_t>(known - documents_.begin());
  const std::size_t number = documents_.size();
  Document& document = documents_.emplace_back(Document{.path = path});
  std::vector<Part*> references;
  try {
    const std::string text =
        path == kXmlAttributesPath ? std::string(kXmlAttributes) : xml_as_utf8(files_->read(path), path);
    Parser parser(text, *this, document);
    roots_.push_back(parser.root);
    references = std::move(parser.references);
  } catch (const BadXml& bad) {
    throw files_->error(path, bad.line, bad.message).with_hint(bad.hint);
  }
  const Part& root = *roots_.back();
  document.borrows_target = !root.has("targetNamespace") && !target.empty();
  document.target = document.borrows_target ? target : root["targetNamespace"];
  document.qualifies_elements = root["elementFormDefault"] == "qualified";
  document.qualifies_attributes = root["attributeFormDefault"] == "qualified";
  for (const Part* part : root.children) {
    definitions_.emplace(
        std::pair(part->tag.ends_with("Type") ? "type" : part->tag, Name(document.target, trim((*part)["name"]))),
        part);
  }
  for (Part* reference : references) follow(*reference, depth);
  return number;
}

void Documents::follow(Part& reference, std::size_t depth) {
  if (depth == kMostDepth)
    throw error(reference, fmt::format("the schema's files include each other more than {} levels deep", kMostDepth));
  const std::string location(trim(reference["schemaLocation"]));
  std::optional<std::string> path = SchemaFiles::locate(reference.document->path, location);
  if (!path && reference["namespace"] == kXmlNamespace) path = kXmlAttributesPath;
  if (!path && location.empty()) return;
  if (!path) throw files_->not_found(reference.document->path, reference.line, location);
  const std::size_t number = load(*path, reference.tag == "include" ? reference.document->target : "", depth + 1);
  std::erase_if(reference.attributes, [](const auto& attribute) { return attribute.first == "schemaLocation"; });
  reference.attributes.emplace_back("schemaLocation", fmt::format("{}{}", kAddressStart, number));
}

const Part* Documents::find(const Part& part, std::string_view attribute, std::string_view space) const {
  if (!part.has(attribute)) return nullptr;
  const Name name = part.resolve(part[attribute]);
  if (name.first == kNamespace && space == "type" && built_ins_.contains(name.second)) return &built_in(name.second);
  const auto found = definitions_.find({std::string(space), name});
  return found == definitions_.end() ? nullptr : found->second;
}

const Part* Documents::global_element(const Name& name) const {
  const auto found = definitions_.find({"element", name});
  return found == definitions_.end() ? nullptr : found->second;
}

const Part& Documents::built_in(std::string_view name) const { return built_ins_.find(name)->second; }

// The elements and attributes that it has once its groups and its base are written out.
std::size_t Documents::weight_of(const Part& part, std::size_t depth) {
  if (const auto known = weights_.find(&part); known != weights_.end()) return known->second;
  if (part.document == nullptr) return 0;
  if (depth == kMostDepth)
    throw error(part, fmt::format("this is defined by itself, or by others more than {} levels deep", kMostDepth));
  if (const Part* head = find(part, "substitutionGroup", "element")) weight_of(*head, depth + 1);
  if (part.tag == "element" || part.tag == "attribute" || part.tag == "any") return 1;
  std::size_t weight = 0;
  for (const Part* other : {find(part, "ref", part.tag), find(part, "base", "type"), find(part, "itemType", "type")}) {
    if (other != nullptr) weight += weight_of(*other, depth + 1);
  }
  for (const Part* child : part.children) weight += weight_of(*child, depth + 1);
  if (part.tag == "group" && part.has("ref")) ++weight;
  if (weight > kMostParticles)
    throw error(part,
                fmt::format("this has more than the limit of {} and attributes", counted(kMostParticles, "element")));
  return weights_[&part] = weight;
}

std::string Documents::text_of(std::size_t number) const {
  Bytes text;
  const Part& root = *roots_.at(number);
  text.resize(root.line - 1, '\n');
  XmlMarkup markup(text, std::nullopt);
  std::uint64_t line = root.line;
  write_part(markup, root, line);
  return std::string(view(text));
}

}  // namespace treefold::xsd
