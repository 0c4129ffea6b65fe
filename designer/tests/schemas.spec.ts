// Mapping onto an XSD or a JSON Schema.
import { expect } from "@playwright/test";
import { type Designer, type Folder, test } from "./fixtures";

const ORDER_XSD = `<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns="urn:shop" targetNamespace="urn:shop"
    elementFormDefault="qualified">
  <xs:complexType name="Party"><xs:sequence>
    <xs:element name="Name" type="xs:string"/>
    <xs:element name="Agent" type="Party" minOccurs="0"/>
  </xs:sequence></xs:complexType>
  <xs:simpleType name="Currency">
    <xs:restriction base="xs:string"><xs:enumeration value="EUR"/><xs:enumeration value="CHF"/></xs:restriction>
  </xs:simpleType>
  <xs:element name="Receipt"><xs:complexType><xs:attribute name="id"/></xs:complexType></xs:element>
  <xs:element name="Order"><xs:complexType>
    <xs:sequence>
      <xs:element name="Placed" type="xs:date"/>
      <xs:element name="Note" type="xs:string" minOccurs="0"/>
      <xs:element name="Buyer" type="Party"/>
      <xs:choice><xs:element name="Iban" type="xs:string"/><xs:element name="Card" type="xs:string"/></xs:choice>
      <xs:element name="Line" maxOccurs="unbounded"><xs:complexType><xs:sequence>
        <xs:element name="Part" type="xs:string"/>
        <xs:element name="Count" type="xs:positiveInteger"/>
        <xs:element name="Price"><xs:complexType><xs:simpleContent><xs:extension base="xs:decimal">
          <xs:attribute name="currency" type="Currency" use="required"/>
        </xs:extension></xs:simpleContent></xs:complexType></xs:element>
      </xs:sequence></xs:complexType></xs:element>
    </xs:sequence>
    <xs:attribute name="id" type="xs:string" use="required"/>
    <xs:attribute name="version" fixed="2" use="required"/>
  </xs:complexType></xs:element>
</xs:schema>`;

const ORDER_JSON_SCHEMA = JSON.stringify({
  type: "object",
  required: ["orderId", "lines"],
  additionalProperties: false,
  properties: {
    orderId: { type: "integer" },
    channel: { enum: ["web", "shop"] },
    lines: {
      type: "array",
      items: {
        type: "object",
        required: ["sku", "count"],
        properties: { sku: { type: "string" }, count: { type: "integer", minimum: 1 } },
      },
    },
  },
});

const member = ({ page }: Designer, name: string) =>
  page.getByRole("tree", { name: "Schema fields" }).getByRole("treeitem", { name, exact: true });

async function begin(designer: Designer, folder: Folder, fields = "[]", target = "") {
  folder.write("order.xsd", ORDER_XSD);
  folder.write("order.schema.json", ORDER_JSON_SCHEMA);
  folder.write("orders.csv", "order_id,placed,customer,account\n12,2026-05-04,Ada,CH93\n13,2026-05-06,Bo,DE89\n");
  folder.write("lines.csv", "order_id,part,qty,price\n12,bolt,2,1.50\n12,nut,4,0.25\n13,washer,1,0.10\n");
  const sources = "sources:\n  Orders: orders.csv\n  Lines: lines.csv\n";
  folder.write(
    "mapping.yaml",
    `treefold: 1\n${sources}steps:\n  Order:\n    from: Orders\n    fields: ${fields}\n${target}`,
  );
  await designer.open();
  await designer.page.keyboard.press("Alt+2");
  await designer.page.getByLabel("Step", { exact: true }).selectOption("Order");
}

async function drag(designer: Designer, field: string, onto: string) {
  await designer.settled();
  await designer.incoming(field).dragTo(member(designer, onto));
  await expect(member(designer, onto)).not.toHaveClass(/unmapped/);
  await designer.settled();
}

async function map(designer: Designer, name: string, way: string) {
  await designer.settled();
  await member(designer, name).press("Enter");
  await designer.choose(way);
}

test("a valid XML document is made by pointing at its XSD, and run", async ({ designer, folder, page }) => {
  await begin(designer, folder);
  await designer.button("Map onto a schema").click();
  await designer.button("order.xsd").click();
  await designer.button("Order").click();
  await expect(page.getByText("8 of 8 required to map")).toBeVisible();
  await expect(member(designer, "Iban")).toContainText("choice");
  await expect(member(designer, "@version")).toContainText("always 2");
  await expect(member(designer, "Buyer.Agent.Name")).toHaveCount(0);
  await designer.picture("schema-empty");

  await designer.button("Map Placed from Orders.placed").click();
  await expect(designer.preview).toContainText("<Placed>2026-05-04</Placed>");
  await expect(designer.preview).toContainText("Not valid yet");
  await designer.button("Take 3 matches").click();
  await expect(page.getByText("4 of 8 required to map")).toBeVisible();
  await drag(designer, "Orders.customer", "Buyer.Name");
  await drag(designer, "Lines.qty", "Line.Count");
  await designer.picture("schema-half");
  await map(designer, "Line.Price.@currency", "Constant");
  await designer.button("EUR").click();
  await map(designer, "Iban", "Incoming field");
  await page.keyboard.type("account");
  await page.keyboard.press("Enter");
  await expect(page.getByText("All 8 required are mapped")).toBeVisible();
  await expect(designer.preview).toContainText("Valid: all 2 records.");
  await map(designer, "Note", "Expression");
  await expect(designer.option("Expression")).toBeFocused();
  await page.keyboard.type("LOWER(customer)");
  await expect(designer.preview).toContainText("<Note>ada</Note>");
  await expect(page.getByText("No problems")).toBeVisible();
  await designer.picture("schema");

  await designer.save();
  folder.treefold("run", "mapping.yaml");
  expect(folder.read("out/Order_1.xml").replace(/\n */g, "")).toBe(
    `<?xml version="1.0" encoding="UTF-8"?><Order xmlns="urn:shop" id="13" version="2"><Placed>2026-05-06</Placed>` +
      `<Note>bo</Note><Buyer><Name>Bo</Name></Buyer><Iban>DE89</Iban>` +
      `<Line><Part>washer</Part><Count>1</Count><Price currency="EUR">0.10</Price></Line></Order>`,
  );
});

test("valid JSON is made by pointing at its JSON Schema, and run", async ({ designer, folder, page }) => {
  await begin(designer, folder);
  await designer.button("Map onto a schema").click();
  await designer.button("order.schema.json").click();
  await expect(page.getByText("3 of 3 required to map")).toBeVisible();
  await designer.settled();
  await member(designer, "orderId").press("Space");
  await drag(designer, "Lines", "lines");
  await drag(designer, "Lines.part", "lines.sku");
  await drag(designer, "Lines.qty", "lines.count");
  await expect(designer.preview).toContainText("Valid: all 2 records.");

  await map(designer, "channel", "Constant");
  await page.keyboard.type("post");
  await page.keyboard.press("Enter");
  await expect(designer.preview).toContainText("Not valid: checked on 2 records.");
  await expect(designer.preview).toContainText(`"channel": "post"`);
  await expect(page.getByRole("contentinfo")).toContainText("wants one of");
  await designer.picture("schema-invalid");
  await member(designer, "channel").press("Delete");
  await expect(designer.preview).toContainText("Valid: all 2 records.");

  await designer.save();
  folder.treefold("run", "mapping.yaml");
  expect(folder.read("out/Order.ndjson")).toBe(
    `{"orderId":12,"lines":[{"sku":"bolt","count":2},{"sku":"nut","count":4}]}\n` +
      `{"orderId":13,"lines":[{"sku":"washer","count":1}]}\n`,
  );
});

test("a field that the schema lacks stays in sight, and the tree unfolds on demand", async ({
  designer,
  folder,
  page,
}) => {
  const target = "targets:\n  Order: {path: order.xml, schema: order.xsd, schema_root: Order}\n";
  await begin(designer, folder, "[{Placed: placed}, {Colour: customer}]", target);
  await expect(member(designer, "Colour")).toContainText("not in the schema");
  await member(designer, "Buyer.Agent").press("ArrowRight");
  await member(designer, "Buyer.Agent.Agent").press("ArrowRight");
  await drag(designer, "Orders.customer", "Buyer.Agent.Agent.Name");
  await expect(member(designer, "Buyer.Agent.Name").getByRole("img", { name: "required" })).toHaveClass(/error/);
  await member(designer, "Colour").press("Delete");
  await expect(member(designer, "Colour")).toHaveCount(0);
  await page.getByLabel("Hide optional").check();
  await expect(member(designer, "Note")).toHaveCount(0);
  await expect(member(designer, "Card")).toBeVisible();
});
