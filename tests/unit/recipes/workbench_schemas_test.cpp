#include <gtest/gtest.h>

#include "base/strings.h"
#include "treefold/workbench.h"
#include "unit/storage/scratch.h"

namespace treefold {
namespace {

constexpr std::string_view kOrderSchema = R"(
<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns="urn:shop" targetNamespace="urn:shop"
    elementFormDefault="qualified">
  <xs:complexType name="Party"><xs:sequence>
    <xs:element name="Name" type="xs:string"/>
    <xs:element name="Agent" type="Party" minOccurs="0"/>
  </xs:sequence></xs:complexType>
  <xs:element name="Order"><xs:complexType><xs:sequence>
    <xs:element name="Id" type="xs:string"/>
    <xs:element name="Buyer" type="Party" minOccurs="0"/>
    <xs:element name="Seller" type="Party" minOccurs="0"/>
    <xs:choice><xs:element name="Cash" type="xs:string"/><xs:element name="Card" type="xs:string"/></xs:choice>
    <xs:element name="Line" maxOccurs="unbounded"><xs:complexType><xs:sequence>
      <xs:element name="Part" type="xs:string"/>
      <xs:element name="Count" type="xs:positiveInteger"/>
    </xs:sequence></xs:complexType></xs:element>
  </xs:sequence><xs:attribute name="version" fixed="1" use="required"/></xs:complexType></xs:element>
</xs:schema>)";

class WorkbenchSchemas : public testing::Test {
 protected:
  WorkbenchSchemas() {
    scratch_.write("order.xsd", kOrderSchema);
    scratch_.write("orders.csv", "order_id,name,seller_name\n12,Ada,Bo\n13,Cy,Di\n");
    scratch_.write("lines.csv", "order_id,part,count\n12,bolt,2\n13,nut,0\n");
  }

  [[nodiscard]] Mapping mapping(const std::string& text) const {
    return {.text = "treefold: 1\n" + text, .name = "mapping.yaml", .folder = scratch_.path("")};
  }

  [[nodiscard]] Mapping order(const std::string& fields, const std::string& options = ", split_rows: 1") const {
    return mapping("sources: {Orders: orders.csv, Lines: lines.csv}\nsteps: {Out: {from: Orders, fields: [" + fields +
                   "]}}\ntargets: {Out: {path: o.xml, schema: order.xsd" + options + "}}\n");
  }

  // The step is not bound, so the fields are all that counts.
  TargetSchema tree(std::vector<GivenField> fields, std::vector<NamePath> unfolded = {}) {
    return bench_.target_schema(
        order("broken"), {{"Out", true, {{"Orders"}}, std::move(fields)}, {"Orders", "Lines"}, std::move(unfolded)});
  }

  static const SchemaField& member(const SchemaField& owner, const char* name) {
    return owner.fields.at(std::ranges::find(owner.fields, name, &SchemaField::name) - owner.fields.begin());
  }

  static std::vector<std::string> matches(const TargetSchema& schema) {
    std::vector<std::string> all;
    for (const NameMatch& match : schema.matches) all.push_back(join(match.member, ".") + "=" + join(match.field, "."));
    return all;
  }

  static constexpr const char* kWhole =
      "{Id: order_id}, {Cash: name}, {Line: {array: Lines, link: order_id, fields: [{Part: part}, {Count: count}]}}";

  Scratch scratch_;
  Workbench bench_;
};

TEST_F(WorkbenchSchemas, CountWhatIsRequired) {
  EXPECT_EQ(tree({}).record.missing, 4);  // Id, the choice, Part and Count
  const TargetSchema schema = tree({{"Id"}, {"Card"}, {"Buyer", true}, {"Typo"}});
  EXPECT_EQ(schema.record.missing, 3);  // a buyer needs a name
  EXPECT_EQ(schema.required, 5);
  EXPECT_EQ(member(schema.record, "Id").given, "Id");
  EXPECT_EQ(member(schema.record, "Typo").standing, SchemaField::Standing::foreign);
}

TEST_F(WorkbenchSchemas, UnfoldOnlyWhatIsAskedFor) {
  EXPECT_TRUE(member(member(tree({}).record, "Buyer"), "Agent").fields.empty());
  const TargetSchema schema = tree({}, {{"Buyer"}, {"Buyer", "Agent"}});
  const SchemaField& innermost = member(member(member(schema.record, "Buyer"), "Agent"), "Agent");
  EXPECT_TRUE(innermost.has_fields);
  EXPECT_TRUE(innermost.fields.empty());
}

TEST_F(WorkbenchSchemas, ProposeEachFieldOnceAndOnlyWhereItIsSure) {
  using Names = std::vector<std::string>;
  EXPECT_EQ(matches(tree({})), (Names{"Id=Orders.order_id", "Buyer.Name=Orders.name", "Seller.Name=Orders.seller_name",
                                      "Line.Part=Lines.part", "Line.Count=Lines.count"}));
  scratch_.write("orders.csv", "order_id,name\n12,Ada\n");  // whose name?
  EXPECT_EQ(matches(tree({{"Id", false, {{"Orders", "order_id"}}}, {"Line", true, {{"Lines"}}, {{"Part"}}}})),
            Names{"Line.Count=Lines.count"});
}

TEST_F(WorkbenchSchemas, ProposeNoRowsForAnOptionalArrayByCommonNamesAlone) {
  scratch_.write(
      "s.json",
      R"({"properties": {"order_id": {}, "name": {}, "extras": {"items": {"properties": {"part": {}, "count": {}}}}}})");
  const Mapping json = mapping(
      "sources: {Orders: orders.csv, Lines: lines.csv}\nsteps: {Out: {from: Orders, fields: []}}\n"
      "targets: {Out: {path: o.json, schema: s.json}}\n");
  EXPECT_EQ(matches(bench_.target_schema(json, {{"Out", true, {{"Orders"}}}, {"Orders", "Lines"}})),
            (std::vector<std::string>{"order_id=Orders.order_id", "name=Orders.name"}));
}

TEST_F(WorkbenchSchemas, ShowADocumentThatIsIncomplete) {
  const Written written = bench_.written(order("{Id: order_id}, {Typo: name}"), "Out", 50);
  ASSERT_EQ(written.documents.size(), 2);
  EXPECT_TRUE(written.documents[0].ends_with("<Order xmlns=\"urn:shop\" version=\"1\">\n  <Id>12</Id>\n</Order>\n"))
      << written.documents[0];
  EXPECT_EQ(written.misfits.size(), 2);
  EXPECT_TRUE(written.violations.empty());
}

TEST_F(WorkbenchSchemas, TellWhatARunWouldRefuse) {
  const std::vector<Diagnostic> found = bench_.violations(order(kWhole), 50);
  ASSERT_EQ(found.size(), 1);
  EXPECT_NE(found[0].message.find("positiveInteger"), std::string::npos) << found[0].message;

  scratch_.write("lines.csv", "order_id,part,count\n12,bolt,2\n13,washer,1\n");
  EXPECT_TRUE(bench_.violations(order(kWhole), 50).empty());
  EXPECT_EQ(bench_.violations(order(kWhole, ""), 50).at(0).code, "not-one-record");
}

TEST_F(WorkbenchSchemas, OfferEachRootAndTheRecordsInIt) {
  scratch_.write("list.json", R"({"properties": {"items": {"type": "array", "items": {"properties": {"a": {}}}}}})");
  const std::vector<SchemaUse> uses = schema_uses(scratch_.path(""), "list.json");
  ASSERT_EQ(uses.size(), 2);
  EXPECT_EQ(uses[1].options, (EndpointOptions{{"block", "items"}}));
  EXPECT_EQ(schema_uses(scratch_.path(""), "order.xsd").size(), 1);
  EXPECT_THROW(schema_uses(scratch_.path(""), "orders.csv"), Error);
}

TEST_F(WorkbenchSchemas, ListWhatASourceLacks) {
  scratch_.write(
      "o.xml", R"(<Order xmlns="urn:shop" version="1"><Id>1</Id><Cash/><Line><Part/><Count>1</Count></Line></Order>)");
  const std::vector<AllowedOutline> all =
      bench_.allowed_fields(mapping("sources: {In: {path: o.xml, schema: order.xsd}}\n"), {{"In", "Buyer"}});
  ASSERT_EQ(all.size(), 2);
  EXPECT_EQ(all[0].owner, (NamePath{"In", "Buyer"}));
  ASSERT_EQ(all[1].fields.size(), 3);
  EXPECT_TRUE(all[1].fields[0].has_fields);
  EXPECT_EQ(all[1].fields[2].name, "Card");
}

TEST_F(WorkbenchSchemas, PinAStructureAndReplaceNothingUnasked) {
  const Mapping pinned = mapping("sources: {In: {path: lines.csv, file_column: file, schema: in.yaml}}\n");
  EXPECT_TRUE(bench_.pin_structure(pinned, "In", "in.yaml", false));
  EXPECT_TRUE(bench_.outline(pinned).diagnostics.empty());
  EXPECT_TRUE(bench_.pin_structure(pinned, "In", "in.yaml", false));

  const std::string saved = scratch_.read("in.yaml");
  scratch_.write("lines.csv", "other\n1\n");
  EXPECT_FALSE(bench_.pin_structure(pinned, "In", "in.yaml", false));
  EXPECT_EQ(scratch_.read("in.yaml"), saved);
  EXPECT_TRUE(bench_.pin_structure(pinned, "In", "in.yaml", true));
  EXPECT_NE(scratch_.read("in.yaml"), saved);
  EXPECT_THROW(bench_.pin_structure(pinned, "In", "orders.csv", true), Error);
}

}  // namespace
}  // namespace treefold
