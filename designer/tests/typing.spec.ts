// Nothing that was typed is lost, or goes where it was not meant.
import { expect, type Page } from "@playwright/test";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Folder, test } from "./fixtures";

const MAPPING = `treefold: 1
sources:
  People: people.csv
steps:
  Out:
    from: People
    fields:
      - first: id
      - second: name
targets:
  Out: out.csv
`;

/** How a typed value is quoted is not the matter here. */
const saved = (folder: Folder) => folder.read("mapping.yaml").replaceAll('"', "");
const yaml = (page: Page) => page.getByRole("textbox", { name: "YAML" });

/** Holds back each of the page's calls of that name. */
const slowDown = (page: Page, call: string) =>
  page.route(`**/api/${call}`, (route) => void setTimeout(() => route.continue().catch(() => {}), 400));

async function stopServer({ servers }: Folder) {
  servers.at(-1)!.kill();
  await once(servers.at(-1)!, "close");
}

test.beforeEach(({ folder, page }) => {
  folder.write("people.csv", "id,name\n1,Ada\n2,Bo\n");
  folder.write("mapping.yaml", MAPPING);
  page.on("dialog", (dialog) => dialog.accept());
});

test("a typed name or path counts at a change of view, at Save and at Run", async ({ designer, folder, page }) => {
  await designer.open();
  await slowDown(page, "edit");
  await page.getByLabel("Source People").click();
  await designer.option("Name").fill("Folk");
  await page.keyboard.press("Alt+3");
  await expect(yaml(page)).toContainText("from: Folk");

  await page.keyboard.press("Alt+1");
  await page.getByLabel("Target Out").click();
  await designer.option("Path").fill("saved.csv");
  await designer.save();
  expect(saved(folder)).toContain("Out: saved.csv");

  await designer.option("Path").fill("quick.csv");
  await designer.button("Run").click();
  await expect(page.getByRole("dialog")).toContainText("quick.csv");
  expect(folder.read("quick.csv")).toBe("first,second\n1,Ada\n2,Bo\n");
});

test("typing goes on while the engine is slow", async ({ designer, folder, page }) => {
  folder.write("others.csv", "id,name\n3,Cy\n");
  await designer.open();
  await slowDown(page, "edit");
  await page.getByLabel("Source People").click();
  await designer.option("Name").fill("Folk");
  await designer.option("Path").fill("others.csv");
  await page.keyboard.press("Enter");
  await designer.settled();
  await expect(designer.option("Path")).toBeFocused();

  await page.getByLabel("Hierarchy Processor Out").click();
  await designer.option("Filter").pressSequentially("id > 1 + 1", { delay: 150 });
  await designer.save();
  const expected = MAPPING.replaceAll("People", "Folk").replace("people", "others");
  expect(saved(folder).replace("    where: id > 1 + 1\n", "")).toBe(expected);
  expect(saved(folder)).not.toBe(expected);
});

test("edits and drafts outlast a reload", async ({ designer, folder, page }) => {
  await designer.open();
  await page.getByLabel("Hierarchy Processor Out").dblclick();
  await designer.output("first").click();
  await designer.rename("key");
  await designer.output("second").click();
  await designer.option("Name").fill("lab");
  // As when the window loses the focus.
  await designer.option("Name").dispatchEvent("focusout");
  await designer.settled();
  await expect(designer.output("second")).toBeVisible();
  await page.reload();
  await expect(designer.option("Name")).toBeFocused();
  await page.keyboard.press("End");
  await page.keyboard.type("el");
  await designer.save();
  expect(saved(folder)).toBe(MAPPING.replace("first", "key").replace("second", "label"));
});

test("a change on disk never sends a name to another field", async ({ designer, folder, page }) => {
  const grown = MAPPING.replace("      - first", "      - zeroth: id\n      - first");
  await designer.open();
  await page.getByLabel("Hierarchy Processor Out").dblclick();
  await designer.output("second").click();
  folder.write("mapping.yaml", grown);
  await expect(designer.output("zeroth")).toBeVisible();
  await expect(designer.option("Name")).toHaveValue("second");

  await designer.option("Name").fill("label");
  folder.write("mapping.yaml", MAPPING.replace("      - first", "      - a: id\n      - b: id\n      - first"));
  await expect(page.getByRole("alert")).toContainText("changed on disk");
  await designer.button("Take the file").click();
  await expect(designer.output("b")).toBeVisible();
  await expect(designer.output("label")).toHaveCount(0);
  await designer.button("Undo").click();
  await designer.save();
  expect(saved(folder)).toBe(grown.replace("second", "label"));
});

test("an alias inside its own anchor has a line, and the page goes on", async ({ designer, folder, page }) => {
  await designer.open();
  await page.keyboard.press("Alt+3");
  await page.keyboard.press("Control+End");
  await page.keyboard.insertText("params: &p {a: *p}");
  await expect(page.locator("footer")).toContainText("line 12: this alias lies inside its own anchor");
  await page.keyboard.press("Alt+1");
  await page.keyboard.press("Alt+2");
  await designer.save();
  expect(saved(folder)).toBe(`${MAPPING}params: &p {a: *p}`);
  await designer.button("Undo").click();
  await expect(designer.button("No problems")).toBeVisible();
});

test("what cannot be drawn leaves the text within reach", async ({ folder, page }) => {
  await page.route("**/api/preview", (route) => route.fulfill({ json: { records: ["{"] } }));
  await page.goto(await folder.start("design", "--no-open"));
  await expect(page.locator("footer")).toContainText("The preview cannot be shown");
  await page.keyboard.press("Alt+3");

  await page.route("**/api/outline", (route) => route.fulfill({ json: {} }));
  await page.keyboard.insertText("# mine\n");
  await expect(page.getByRole("alert")).toContainText("The page cannot be drawn");
  await expect(yaml(page)).toHaveValue(`# mine\n${MAPPING}`);
  await page.unrouteAll();
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(page.getByRole("button", { name: "No problems" })).toBeVisible();
  await expect(yaml(page)).toContainText("# mine");
});

test("undo in the YAML view leaves the cursor at the change, and line ends stay", async ({
  designer,
  folder,
  page,
}) => {
  const mixed = MAPPING.replace("\n", "\r\n");
  folder.write("mapping.yaml", mixed);
  await designer.open();
  await page.getByLabel("Source People").click();
  await page.keyboard.press("Alt+3");
  await page.keyboard.press("End");
  await page.keyboard.insertText("\n\n");
  await page.keyboard.press("Control+z");
  await page.keyboard.insertText(" # a");
  await page.keyboard.press("Control+End");
  await page.keyboard.press("Control+z");
  await page.keyboard.press("Control+Shift+z");
  await page.keyboard.insertText("b");
  await designer.save();
  expect(saved(folder)).toBe(mixed.replace("people.csv", "people.csv # ab"));
});

test("Ctrl+Z in Search or behind a dialog leaves the mapping alone", async ({ designer, folder, page }) => {
  await designer.open();
  await page.getByLabel("Hierarchy Processor Out").dblclick();
  await designer.output("first").click();
  await designer.rename("key");
  const search = page.getByPlaceholder("Search").first();
  await search.pressSequentially("na");
  for (let i = 0; i < 4; i++) await page.keyboard.press("Control+z");
  await expect(search).toHaveValue("");
  await expect(search).toBeFocused();

  await designer.button("Run").click();
  await expect(page.getByRole("dialog")).toContainText("Done");
  await page.keyboard.press("Control+z");
  await page.keyboard.press("Alt+3");
  await page.keyboard.press("Escape");
  await expect(yaml(page)).toHaveCount(0);
  await designer.save();
  expect(saved(folder)).toBe(MAPPING.replace("first", "key"));
});

test("a Latin-1 mapping is saved as UTF-8, beside its old bytes", async ({ designer, folder, page }) => {
  const bytes = Buffer.concat([Buffer.from(`${MAPPING}# Zürich \x80`, "latin1"), Buffer.from(" Genève\n")]);
  writeFileSync(join(folder.path, "mapping.yaml"), bytes);
  await designer.open();
  await expect(page.getByRole("alert")).toContainText("is not UTF-8, first in line 12");
  await expect(designer.button("1 problem")).toBeVisible();
  await designer.picture("latin-1");
  await designer.button("Save as UTF-8").click();
  await expect(page.getByRole("status")).toContainText("mapping.yaml.orig");
  await expect(designer.button("No problems")).toBeVisible();
  expect(saved(folder)).toBe(`${MAPPING}# Zürich € Genève\n`);
  expect(readFileSync(join(folder.path, "mapping.yaml.orig"))).toEqual(bytes);
});

test("edits and drafts come along to a new server", async ({ browserName, designer, folder, page }) => {
  await designer.open();
  await page.getByLabel("Source People").click();
  await designer.rename("Folk");
  await page.getByLabel("Target Out").click();
  await designer.option("Path").fill("moved.csv");
  await stopServer(folder);
  await expect(page.getByRole("alert")).toContainText("your edits come along");
  await expect(designer.button("No problems")).toHaveCount(0);
  await designer.picture("cut-off");
  // Firefox tells its driver of no download.
  if (browserName === "chromium") {
    const downloading = page.waitForEvent("download");
    await designer.button("Download my edits").click();
    expect(readFileSync(await (await downloading).path(), "utf8")).toContain("Folk");
  }

  await page.getByLabel("New address").fill("designing mapping.yaml at");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("That is not a designer's address");
  const address = await folder.start("design", "--no-open");
  await page.getByLabel("New address").fill(address);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(address);
  await expect(designer.option("Path")).toHaveValue("moved.csv");
  await designer.save();
  expect(saved(folder)).toBe(MAPPING.replaceAll("People", "Folk").replace("out.csv", "moved.csv"));
});

test("edits outlast a new token on the same port, and a file that changed meanwhile", async ({
  designer,
  folder,
  page,
}) => {
  await designer.open();
  await page.getByLabel("Source People").click();
  await designer.rename("Folk");
  await stopServer(folder);
  folder.write("mapping.yaml", `# from elsewhere\n${MAPPING}`);
  const words = ["design", "--no-open", "--port", new URL(page.url()).port];
  const server = spawn(folder.servers[0]!.spawnfile, words, { cwd: folder.path });
  folder.servers.push(server);
  const address = /http:\S+/.exec(String(await once(server.stderr, "data")))![0];
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("your edits come along");
  await page.goto(address);
  await expect(page.getByRole("alert")).toContainText("changed on disk");
  await expect(page.getByLabel("Source Folk")).toBeVisible();
});

test("the focus follows the work through views, menus and dialogs", async ({ designer, page }) => {
  await designer.open();
  await designer.button("Add step").press("Enter");
  await page.keyboard.press("Escape");
  await expect(designer.button("Add step")).toBeFocused();
  await designer.button("Run").press("Enter");
  await expect(designer.button("OK")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(designer.button("Run")).toBeFocused();

  await page.getByLabel("Hierarchy Processor Out").dblclick();
  await designer.output("second").click();
  await page.keyboard.press("Alt+3");
  await expect(yaml(page)).toBeFocused();
  expect(
    await page.evaluate(() => getSelection()?.anchorNode?.parentElement?.closest(".cm-line")?.textContent),
  ).toContain("second");
  await page.keyboard.press("Alt+2");
  await expect(designer.output("second")).toBeFocused();
  await page.keyboard.press("Alt+1");
  await expect(page.getByLabel("Hierarchy Processor Out")).toBeFocused();
});
