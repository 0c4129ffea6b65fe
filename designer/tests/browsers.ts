// What differs between the browsers. Both are the system's own, since Playwright's cannot always be downloaded.
import { type Browser, expect, type Locator, type Page, type Project, test as base } from "@playwright/test";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const onPath = (...names: string[]) =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync);

/** No telemetry, updates or other use of the network in the background. */
const QUIET_FIREFOX = {
  // The tests use 127.0.0.1 alone, so this stops whatever the others miss.
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.prefetch-next": false,
  "app.normandy.enabled": false,
  "app.shield.optoutstudies.enabled": false,
  "app.update.auto": false,
  "app.update.disabledForTesting": true,
  "browser.newtabpage.activity-stream.telemetry": false,
  "browser.region.network.url": "",
  "browser.region.update.enabled": false,
  "browser.safebrowsing.provider.mozilla.updateURL": "",
  "browser.topsites.contile.enabled": false,
  "datareporting.healthreport.uploadEnabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "dom.push.connection.enabled": false,
  "extensions.blocklist.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "extensions.update.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
  "toolkit.telemetry.server": "",
  "toolkit.telemetry.unified": false,
};

/** The browser that TREEFOLD_BROWSER names: `chromium`, which is the default, or `firefox`. */
export function chosenBrowser(): Project {
  const name = process.env.TREEFOLD_BROWSER ?? "chromium";
  if (name !== "chromium" && name !== "firefox") throw new Error("TREEFOLD_BROWSER must be chromium or firefox");
  const executablePath =
    name === "firefox" ? onPath("firefox-esr", "firefox") : onPath("chromium", "chromium-browser", "google-chrome");
  if (!executablePath) throw new Error(`the designer's tests need ${name} on PATH`);
  if (name === "chromium") {
    return { name, use: { launchOptions: { executablePath, args: ["--disable-gpu", "--disable-quic"] } } };
  }
  // A released Firefox heeds `services.settings.server` only with this variable.
  const env = { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" };
  const launchOptions = { executablePath, env, firefoxUserPrefs: QUIET_FIREFOX };
  // This channel drives a stock Firefox, over WebDriver BiDi.
  const use = { browserName: name, channel: "moz-firefox", launchOptions } as const;
  return { name, use, outputDir: "../build/designer-tests-firefox" };
}

interface BidiSession {
  send(method: string, params: unknown): Promise<unknown>;
}

/**
 * Playwright sets the colour scheme of every new context, with a command that Firefox ESR 153 does not have. It has no
 * option against that, so this reaches inside it and lets that one command fail. Pages are then always light.
 */
function doWithoutColorSchemes(browser: Browser) {
  const { _connection } = browser as unknown as {
    _connection: { toImpl(browser: Browser): { _browserSession: BidiSession } };
  };
  const sessions = Object.getPrototypeOf(_connection.toImpl(browser)._browserSession) as BidiSession;
  const send = sessions.send;
  sessions.send = function (method, params) {
    const sent = send.call(this, method, params);
    return method === "emulation.setMediaFeaturesOverride" ? sent.catch(() => ({})) : sent;
  };
}

/** Runs in the page. Firefox starts a drag and tells what it is over, but never drops it when it is driven. */
function dropOnRelease() {
  let source: EventTarget | null = null;
  let over: DragEvent | undefined;
  let dataTransfer = new DataTransfer();
  addEventListener("dragstart", (event) => {
    [source, over, dataTransfer] = [event.target, undefined, new DataTransfer()];
    for (const type of event.dataTransfer!.types) dataTransfer.setData(type, event.dataTransfer!.getData(type));
  });
  addEventListener("dragover", (event) => (over = event), true);
  addEventListener("dragend", () => (source = null), true);
  addEventListener("test-release", () => {
    const { clientX, clientY } = over ?? {};
    const init = { bubbles: true, cancelable: true, clientX, clientY, dataTransfer };
    if (source) over?.target?.dispatchEvent(new DragEvent(over.defaultPrevented ? "drop" : "dragleave", init));
    source?.dispatchEvent(new DragEvent("dragend", init));
    source = null;
  });
}

/** Over BiDi, Playwright inserts text by setting `value`, which React does not notice. This is a true edit. */
async function insertText(page: Page, text: string) {
  await page.evaluate((text) => document.execCommand("insertText", false, text), text);
}

let hasMendedLocators = false;

function mendLocators(locators: Locator) {
  if (hasMendedLocators) return;
  hasMendedLocators = true;
  const fill = locators.fill;
  locators.fill = async function (text, options) {
    const isTextBox = await this.evaluate((element) => element.matches("input, textarea"));
    if (!isTextBox || text === "") return fill.call(this, text, options);
    await expect(this).toBeEditable();
    await this.selectText();
    await insertText(this.page(), text);
  };
  locators.dragTo = async function (target, options) {
    await this.hover({ position: options?.sourcePosition, force: options?.force });
    const { mouse } = this.page();
    await mouse.down();
    await target.scrollIntoViewIfNeeded();
    const box = (await target.boundingBox())!;
    const { x, y } = options?.targetPosition ?? { x: box.width / 2, y: box.height / 2 };
    // The first move only starts the drag, and one to the same point is not sent.
    for (const short of [2, 1, 0]) await mouse.move(box.x + x - short, box.y + y);
    await mouse.up();
  };
}

async function mendInput(page: Page) {
  mendLocators(Object.getPrototypeOf(page.locator("body")) as Locator);
  page.keyboard.insertText = (text) => insertText(page, text);
  await page.addInitScript(dropOnRelease);
  const release = page.mouse.up.bind(page.mouse);
  page.mouse.up = async (options) => {
    await release(options);
    await page.evaluate(() => dispatchEvent(new Event("test-release")));
  };
}

/** Playwright's `test`, with what it lacks in a stock Firefox made up for, so that a test need not know its browser. */
export const test = base.extend({
  browser: async ({ browser, browserName }, use) => {
    if (browserName === "firefox") doWithoutColorSchemes(browser);
    await use(browser);
  },
  page: async ({ page, browserName }, use) => {
    if (browserName === "firefox") await mendInput(page);
    await use(page);
  },
});
