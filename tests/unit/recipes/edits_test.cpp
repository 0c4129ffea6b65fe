#include <fmt/format.h>
#include <gtest/gtest.h>

#include "base/strings.h"
#include "treefold/workbench.h"
#include "unit/storage/scratch.h"

namespace treefold {
namespace {

using EditOp = MappingEdit::Op;

class EditsTest : public testing::Test {
 protected:
  static constexpr std::string_view kHead =
      "treefold: 1\nsources: {Customers: customers.csv, Orders: orders.csv}\nsteps:\n";

  EditsTest() {
    scratch_.write("customers.csv", "id,name\n1,Ines\n2,Tom\n");
    scratch_.write("orders.csv", "id,customer_id,name,price\n10,1,plank,3\n11,1,beam,4\n");
  }

  Mapping mapping(const std::string& steps) { return {std::string(kHead) + steps, "m.yaml", scratch_.path("")}; }
  std::string steps_after(const std::string& steps, const MappingEdit& edit) {
    const Edited edited = bench_.edit(mapping(steps), {edit});
    EXPECT_EQ(join(edited.changes, "; "), "");
    return edited.text.substr(kHead.size());
  }
  std::string question(const std::string& steps, const MappingEdit& edit) {
    return join(bench_.edit(mapping(steps), {edit}).changes, "; ");
  }

  Scratch scratch_;
  Workbench bench_;
};

MappingEdit renaming_first_field(std::string name) {
  return {.op = EditOp::rename, .path = {"steps", "A", "fields", "0"}, .name = std::move(name)};
}

TEST_F(EditsTest, ANewNameReachesOneSideOfALinkAndTheOptionsOfATarget) {
  EXPECT_EQ(steps_after(R"(  A: {from: Orders, fields: [customer_id, price]}
  B: {from: Orders, fields: [same: {array: A, link: customer_id}]}
targets: {A: {path: out, format: csv, partition_by: customer_id}}
)",
                        renaming_first_field("buyer")),
            R"(  A: {from: Orders, fields: [{buyer: customer_id}, price]}
  B: {from: Orders, fields: [same: {array: A, link: {buyer: customer_id}}]}
targets: {A: {path: out, format: csv, partition_by: buyer}}
)");
}

TEST_F(EditsTest, AFieldThatReplacedACopyLeavesNoneBehind) {
  const std::string steps = "  A: {from: Orders, fields: ['*', price: price * 2]}\n  B: {from: A, where: price > 6}\n";
  MappingEdit edit{.op = EditOp::rename, .path = {"steps", "A", "fields", "1"}, .name = "twice"};
  EXPECT_EQ(
      steps_after(steps, edit),
      "  A: {from: Orders, fields: ['*', twice: price * 2], except: [price]}\n  B: {from: A, where: twice > 6}\n");
  edit.op = EditOp::remove;
  EXPECT_EQ(question(steps, edit), "`where` of B would fail: no field 'price' in A");
}

TEST_F(EditsTest, AJoinThatRepeatsRowsAsksAboutTheTotalsOfLaterSteps) {
  EXPECT_EQ(question("  A: {from: Customers, fields: [id]}\n  B: {from: A, fields: [n: COUNT(*)]}\n",
                     {.op = EditOp::add, .path = {"steps", "A"}, .field = {"Orders", "price"}}),
            "'COUNT(*)' in B.n would run over other rows");
}

TEST_F(EditsTest, AJoinToOneRowAsksNothing) {
  EXPECT_EQ(question("  A: {from: Orders, group_by: name, fields: [n: COUNT(*)]}\n",
                     {.op = EditOp::add, .path = {"steps", "A"}, .field = {"Customers", "name"}}),
            "");
}

TEST_F(EditsTest, FieldsThatDecideTheRowsAskAboutLaterTotals) {
  scratch_.write("orders.csv", "id,name\n1,a\n");
  const std::string total = "  B: {from: F, fields: [n: COUNT(*)]}\n";
  EXPECT_EQ(question("  F: {from: Orders, fields: [id, name], distinct: true}\n" + total,
                     {.op = EditOp::remove, .path = {"steps", "F", "fields", "0"}}),
            "'COUNT(*)' in B.n would run over other rows");
  EXPECT_EQ(question("  A: {from: Orders, fields: [id, parts: \"SPLIT(name, ',')\"]}\n  F: {flatten: A}\n" + total,
                     {.op = EditOp::remove, .path = {"steps", "F"}, .column = {"parts"}}),
            "'COUNT(*)' in B.n would run over other rows");
}

TEST_F(EditsTest, AnOuterSourceAsksAboutTheNamesThatItTakesOver) {
  EXPECT_EQ(question("  A: {from: Customers, fields: [id, all: {array: Orders, link: {customer_id: id}}]}\n"
                     "  B: {from: A.all, fields: [id]}\n",
                     {.path = {"steps", "B", "from"}, .value = "A"}),
            "'id' in `fields` of B would mean A.id, and no longer A.all.id");
}

TEST_F(EditsTest, ARenamedStepGoesOnWritingToItsTable) {
  EXPECT_EQ(
      steps_after("  A: {from: Orders}\ntargets:\n  A: [{database: 'sqlite:a.db'}, a.xlsx, a.csv]\n",
                  {.op = EditOp::rename, .path = {"steps", "A"}, .name = "B"}),
      "  B: {from: Orders}\ntargets:\n  B: [{database: 'sqlite:a.db', table: A}, {path: a.xlsx, sheet: A}, a.csv]\n");
}

TEST_F(EditsTest, ANewNameIsFollowedWhereTheOldOneWouldMakeALoop) {
  const auto steps = [](const std::string& name) {
    return fmt::format(R"(  A:
    from: Customers
    fields:
      - all: {{array: Orders, link: {{customer_id: id}}, fields: [{0}: price * 2, vat: {0} / 5]}}
      - total: SUM(all.{0})
)",
                       name);
  };
  EXPECT_EQ(
      steps_after(steps("total"),
                  {.op = EditOp::rename, .path = {"steps", "A", "fields", "0", "all", "fields", "0"}, .name = "net"}),
      steps("net"));
}

TEST_F(EditsTest, APathFollowsAFieldThatMoves) {
  EXPECT_EQ(
      steps_after("  A: {from: Orders, fields: [name, info: {fields: [id]}]}\n  F: {flatten: A, fields: [name]}\n",
                  {.op = EditOp::move, .path = {"steps", "A", "fields", "0"}, .to = {"steps", "A", "fields", "1"}}),
      "  A: {from: Orders, fields: [info: {fields: [id, name]}]}\n  F: {flatten: A, fields: [info.name]}\n");
}

TEST_F(EditsTest, TheUsesOfAParamAFunctionAndAnArgumentFollowThem) {
  const auto steps = [](const char* param, const char* function, const char* argument) {
    return fmt::format(R"(  A: {{from: Orders, where: "{1}(price) > $${0} AND name != '$$min'"}}
params: {{{0}: 1}}
functions: {{{1}: {{args: [{2}], value: {2} * 2}}}}
targets: {{A: "out/${{{0}}}.csv"}}
)",
                       param, function, argument);
  };
  const std::string old = steps("min", "twice", "x");
  EXPECT_EQ(steps_after(old, {.path = {"params"}, .value = "{least: 1}"}), steps("least", "twice", "x"));
  EXPECT_EQ(steps_after(old, {.path = {"functions"}, .value = "{both: {args: [x], value: x * 2}}"}),
            steps("min", "both", "x"));
  EXPECT_EQ(steps_after(old, {.path = {"functions", "twice", "args", "0"}, .value = "n"}), steps("min", "twice", "n"));
  EXPECT_NE(question(old, {.path = {"params"}}), "");
}

TEST_F(EditsTest, AStepWithAnErrorIsNotPassedOverInSilence) {
  EXPECT_EQ(question("  A: {from: Orders, fields: [price]}\n  B: {from: A, where: (, fields: [cost: price]}\n",
                     renaming_first_field("each")),
            "'price' in B.cost may name price, and stays as it is, since an error hides what it means");
}

TEST_F(EditsTest, AFieldThatIsStillEmptyHidesNothing) {
  EXPECT_EQ(steps_after("  A: {from: Orders, fields: [price, new: '']}\n  B: {from: A, fields: [cost: price]}\n",
                        renaming_first_field("each")),
            "  A: {from: Orders, fields: [{each: price}, new: '']}\n  B: {from: A, fields: [cost: each]}\n");
}

TEST_F(EditsTest, ALineJoinsWithoutClashingNames) {
  const std::string steps = steps_after("  A:\n    from: Customers\n    where: name != 'Tom'\n",
                                        {.op = EditOp::connect, .path = {"steps", "A"}, .dataset = "Orders"});
  EXPECT_EQ(bench_.preview(mapping(steps), "A", 1).records.front(),
            R"({"id":1,"name":"Ines","customer_id":1,"price":3})");
}

TEST_F(EditsTest, RenameStillGivesTheScalarsToChange) {
  const Mapping written = mapping(R"(  A: {from: Orders, fields: [{price: price, customer_id: customer_id}]}
  B: {from: Orders, fields: [same: {array: A, link: customer_id}]}
)");
  const Renaming renaming = bench_.rename(written, {"steps", "A", "fields", "0", "customer_id"}, "buyer");
  ASSERT_EQ(renaming.edits.size(), 2);
  EXPECT_EQ(join(renaming.edits[0].path, "."), "steps.A.fields.0.customer_id");
  EXPECT_EQ(renaming.edits[0].part, ScalarEdit::Part::key);
  EXPECT_EQ(join(renaming.edits[1].path, "."), "steps.B.fields.0.same.link");
  EXPECT_EQ(renaming.edits[1].part, ScalarEdit::Part::own_side);
  EXPECT_EQ(renaming.edits[1].text, "buyer");
  EXPECT_THROW(bench_.rename(written, {"sources", "Orders"}, "Customers"), Error);
}

}  // namespace
}  // namespace treefold
