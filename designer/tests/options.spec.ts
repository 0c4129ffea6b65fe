// Holds the forms to the JSON Schema: each of its options is set and cleared by pointing.
import { expect, type Locator } from "@playwright/test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { type Designer, type Folder, test } from "./fixtures";
import { agree, drawn, expectSaved, SALES } from "./forms";

interface Property {
  $ref?: string;
  type?: string | string[];
  enum?: string[];
  default?: boolean;
}

const read = (path: string) => readFileSync(join(import.meta.dirname, "../..", path), "utf8");
const schema = JSON.parse(read("schema/mapping.schema.json"));
const DEFINITIONS: Record<string, { properties?: Record<string, Property> }> = { ...schema.$defs, mapping: schema };
const STEPS = Object.keys(DEFINITIONS).flatMap((name) => /^(.+)Step$/.exec(name)?.[1] ?? []);

// High enough for the pictures to show most forms whole.
test.use({ viewport: { width: 1280, height: 1800 } });

const texts = (entry: Locator) => entry.locator("input:not([type=checkbox]), textarea, [contenteditable=true]");

async function write(control: Locator, text: string) {
  await control.fill(text);
  await control.blur();
}

const remove = (entry: Locator) =>
  entry
    .getByRole("button", { name: /^Remove / })
    .last()
    .click();

/** How a user sets an option of a kind, what the file then has, and how the option is cleared. */
interface Use {
  set: (entry: Locator) => Promise<unknown>;
  gives: unknown;
  clear: (entry: Locator) => Promise<unknown>;
}

const typed = (index: number, gives: unknown, clear: Use["clear"] = remove): Use => ({
  set: (entry) => write(texts(entry).nth(index), "shop"),
  gives,
  clear,
});
const chosen = (choice: string, gives: unknown, clear: Use["clear"] = remove, index = 0): Use => ({
  set: (entry) => entry.locator("select").nth(index).selectOption(choice),
  gives,
  clear,
});
const named = (value: unknown): Use => ({
  set: async (entry) => {
    await write(texts(entry).first(), "a");
    await write(texts(entry).last(), "shop");
  },
  gives: { a: value },
  clear: remove,
});
const unchoose = (entry: Locator) => entry.locator("select").selectOption("");
const tick = (entry: Locator) => entry.getByRole("checkbox").click();
const text = typed(0, "shop", (entry) => write(texts(entry).first(), ""));

const USES: Record<string, Use> = {
  integer: text,
  string: text,
  text,
  expression: text,
  value: text,
  texts: typed(0, "shop"),
  expressions: typed(0, "shop"),
  link: typed(0, "shop"),
  columns: typed(1, ["shop"]),
  fields: typed(1, ["shop"]),
  paths: typed(1, ["shop"]),
  edits: typed(0, [{ set: "shop" }]),
  xmlDocument: typed(0, { root: "shop" }),
  namedTexts: named("shop"),
  namedExpressions: named("shop"),
  rows: chosen("Sales", "Sales", unchoose),
  joins: chosen("Sales", [{ inner: "Sales" }], remove, 1),
  facts: chosen("Sales", { from: "Sales" }),
};

function useOf(key: string, property: Property): Use {
  if (key === "params") return named("shop");
  if (key === "functions") return named({ value: "shop" });
  if (key === "trim") return chosen("false", "false", unchoose);
  if (property.enum) return chosen(property.enum.at(-1)!, property.enum.at(-1), unchoose);
  if (property.type === "boolean") return { set: tick, gives: String(!property.default), clear: tick };
  const kind = property.$ref?.replace("#/$defs/", "") ?? String(property.type);
  expect(Object.keys(USES), `${key} is of a new kind, which needs a widget and a use here`).toContain(kind);
  return USES[kind]!;
}

/** A form that shows a definition's options. */
interface Place {
  of: string;
  /** The mapping, besides its source `Sales`. */
  mapping: object;
  path: (string | number)[];
  /** Which of the options this form has. Default: all. */
  has?: (key: string) => boolean;
}

const but = (keys: string) => (key: string) => !keys.split(" ").includes(key);
const isOfTables = (key: string) => !but("table query mode primary_key new_columns foreign_keys")(key);
const isOfFiles = (key: string) => !isOfTables(key) && but("path database")(key);
const inStep = (of: string, step: object, path: Place["path"], has?: Place["has"]): Place => ({
  of,
  mapping: { state: "state.json", steps: { It: step } },
  path: ["steps", "It", ...path],
  has,
});

// What `has` leaves out is what the form begins with, or has a control of its own. forms.spec.ts covers those.
const PLACES: Place[] = [
  { of: "mapping", mapping: {}, path: [], has: but("treefold sources steps targets") },
  { of: "function", mapping: { functions: { f: { value: "1" } } }, path: ["functions", "f"], has: but("args value") },
  { of: "source", mapping: { sources: { It: { path: "data" } } }, path: ["sources", "It"], has: isOfFiles },
  { of: "source", mapping: { sources: { It: { database: "sqlite:a.db" } } }, path: ["sources", "It"], has: isOfTables },
  { of: "target", mapping: { targets: { Sales: { path: "out" } } }, path: ["targets", "Sales"], has: isOfFiles },
  {
    of: "target",
    mapping: { targets: { Sales: { database: "sqlite:a.db" } } },
    path: ["targets", "Sales"],
    has: isOfTables,
  },
  ...STEPS.map((kind) => inStep(`${kind}Step`, { [kind]: "Sales" }, [], but(kind === "from" ? "from fields" : kind))),
  inStep("field", { pack: "Sales", fields: [{ a: { value: "year" } }] }, ["fields", 0, "a"], but("value text")),
  inStep(
    "join",
    { from: "Sales", join: [{ left: "Sales AS b" }] },
    ["join", 0],
    but("inner left right full semi anti cross"),
  ),
  inStep("xmlDocument", { from: "Sales", xml: {} }, ["xml"]),
  inStep("facts", { hierarchy: "Sales", facts: { from: "Sales" } }, ["facts"], but("from")),
  inStep("path", { extract: "Sales", fields: [{ a: { path: "$.shop" } }] }, ["fields", 0, "a"], but("path")),
  inStep("edit", { modify: "Sales", edits: [{ set: "$.a" }] }, ["edits", 0], (key) => !/^(set|unset|update)/.test(key)),
];

/** Gives the element whose children are the options' entries. */
async function unfold(designer: Designer, folder: Folder, { mapping, path }: Place): Promise<Locator> {
  folder.write("sales.csv", SALES);
  folder.write("mapping.yaml", stringify({ treefold: 1, sources: { Sales: "sales.csv" }, ...mapping }));
  await designer.open();
  const isPart = ["sources", "steps", "targets"].includes(String(path[0]));
  if (isPart) await designer.page.locator(`.box.${path[0]}`).click();
  const inside = path[isPart ? 2 : 0];
  let form = designer.page.locator(".form > .options");
  if (inside) {
    const entry = form.locator(`> [data-option=${inside}]`);
    await expect(entry).toBeVisible();
    for (const button of await entry.getByRole("button", { name: /^Options of/ }).all()) await button.click();
    form = entry.locator(".options").first();
  }
  await expect(form).toBeVisible();
  for (const button of await form.locator("> .more").all()) await button.click();
  return form;
}

for (const place of PLACES) {
  const { of, path, has = () => true } = place;
  test(`each option of ${of}${has === isOfTables ? " in a database" : ""} is set and cleared`, async ({
    designer,
    folder,
  }) => {
    const form = await unfold(designer, folder, place);
    await designer.picture(`form-${of}${has === isOfTables ? "-database" : ""}`);
    for (const [key, property] of Object.entries(DEFINITIONS[of]!.properties!)) {
      if (!has(key)) continue;
      const entry = form.locator(`> [data-option=${key}]`);
      const { set, gives, clear } = useOf(key, property);
      await set(entry);
      await agree(designer);
      await expectSaved(designer, folder, ...path, key).toEqual(gives);
      await clear(entry);
      await agree(designer);
      await expectSaved(designer, folder, ...path, key).toBeUndefined();
    }
  });
}

test("each definition with options has a form above", () => {
  const all = Object.keys(DEFINITIONS).filter((name) => DEFINITIONS[name]!.properties);
  expect([...new Set(PLACES.map(({ of }) => of))].sort()).toEqual(all.sort());
});

test("the Aggregator offers each aggregate of the manual", async ({ designer, folder, page }) => {
  folder.write("sales.csv", SALES);
  folder.write(
    "mapping.yaml",
    "treefold: 1\nsources: {Sales: sales.csv}\nsteps: {It: {from: Sales, group_by: shop}}\n",
  );
  await designer.open();
  await drawn(page, "Aggregator It").click();
  const section = read("docs/functions.md")
    .split(/^## /m)
    .find((part) => part.startsWith("Aggregate"))!;
  const names = [...section.matchAll(/^\| `(\w+)\(/gm)].map(([, name]) => name!);
  await expect(designer.option("Aggregate function").locator("option")).toHaveText(names);
});
