// Each test has a folder of its own, and starts the built program in it.
import { expect, type Page } from "@playwright/test";
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test as base } from "./browsers";

const ROOT = join(import.meta.dirname, "../..");
const PROGRAM = process.env.TREEFOLD ?? join(ROOT, "build/bin/treefold");

export const example = (path: string) => readFileSync(join(ROOT, "examples", path), "utf8");

export class Folder {
  readonly servers: ChildProcess[] = [];

  constructor(readonly path: string) {
    mkdirSync(path, { recursive: true });
  }

  read = (name: string) => readFileSync(join(this.path, name), "utf8");
  write = (name: string, text: string) => writeFileSync(join(this.path, name), text);
  treefold = (...words: string[]) => execFileSync(PROGRAM, [...words, "-q"], { cwd: this.path, encoding: "utf8" });

  take(folder: string, ...names: string[]) {
    for (const name of names) copyFileSync(join(ROOT, "examples", folder, name), join(this.path, basename(name)));
  }

  /** Gives the address that the server prints. */
  start(...words: string[]): Promise<string> {
    const server = spawn(PROGRAM, [...words, "--port", "0"], { cwd: this.path });
    this.servers.push(server);
    let told = "";
    return new Promise((resolve, reject) => {
      server.stderr.on("data", (bytes) => {
        const address = /(http:\S+)\n/.exec((told += bytes))?.[1];
        if (address) resolve(address);
      });
      server.on("error", reject).on("close", () => reject(new Error(told)));
    });
  }
}

/** What a user does on the page. */
export class Designer {
  constructor(
    readonly page: Page,
    private folder: Folder,
  ) {}

  get preview() {
    return this.page.getByRole("region", { name: "Preview" });
  }
  button = (name: string) => this.page.getByRole("button", { name, exact: true });
  option = (name: string) => this.page.getByRole("region", { name: "Options" }).getByLabel(name, { exact: true });
  incoming = (name: string) => this.row("Incoming fields", name);
  output = (name: string) => this.row("Output fields", name);
  choose = (name: string) => this.page.getByRole("menuitem", { name, exact: true }).click().then(this.settled);
  settled = () => expect(this.page.locator("[aria-busy=true]")).toHaveCount(0);

  async open() {
    await this.page.goto(await this.folder.start("design", "--no-open"));
    await expect(this.preview).toBeVisible();
    await this.settled();
  }

  async addSource(file: string) {
    await this.button("Add source").click();
    await this.button(file).click();
    await this.settled();
  }

  async pick(menu: string, item: string) {
    await this.button(menu).click();
    await this.choose(item);
  }

  async add(field: string, way: string) {
    await this.button(`Add ${field}`).click();
    await this.choose(way);
  }

  async type(option: string, text: string) {
    await this.option(option).fill(text);
    await this.option(option).press("Escape");
    await this.settled();
  }

  async rename(name: string) {
    await this.option("Name").fill(name);
    await this.option("Name").press("Enter");
    await expect(this.output(name).or(this.page.getByRole("heading", { name })).first()).toBeVisible();
    await this.settled();
  }

  async save() {
    await this.page.keyboard.press("Control+s");
    await expect(this.page.getByText("Saved", { exact: true })).toBeVisible();
  }

  /** Kept beside the test's files, to be looked at. */
  async picture(name: string) {
    await this.settled();
    await this.page.screenshot({ path: join(this.folder.path, "../..", `${name}.png`) });
  }

  private row = (tree: string, name: string) =>
    this.page.getByRole("tree", { name: tree }).getByRole("treeitem", { name, exact: true });
}

export const test = base.extend<{ folder: Folder; designer: Designer }>({
  folder: async ({}, use, info) => {
    const folder = new Folder(info.outputPath("work"));
    await use(folder);
    for (const server of folder.servers) server.kill();
  },
  designer: async ({ page, folder }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.text().startsWith("TypeError") && faults.push(message.text()));
    page.on("request", (request) => new URL(request.url()).hostname === "127.0.0.1" || faults.push(request.url()));
    await use(new Designer(page, folder));
    expect(faults).toEqual([]);
  },
});
