// node tests/playground/bench.js: times the built page in Chromium. One worker draws each frame.
import { browser, openPage, PAGE, settled } from "./browser.js";

const STARTS = 7;
const FRAMES = 100;

/** @param {number[]} times */
const median = (times) => times.sort((a, b) => a - b)[times.length >> 1].toFixed(1);

/** From the navigation's start until a picture is on the canvas, in a fresh profile. */
async function firstPicture() {
  const page = await browser.newPage();
  await page.addInitScript(() =>
    addEventListener("painted", () => performance.mark("painted"), { capture: true }),
  );
  await page.goto(PAGE);
  await settled(page);
  const time = await page.evaluate(() => performance.getEntriesByName("painted")[0].startTime);
  await page.close();
  return time;
}

/** From a key that turns the camera until the new picture is on the canvas. @param {string} settings */
async function frames(settings) {
  const page = await openPage(`#scene=pergola&${settings}`);
  const times = await page.evaluate(async (count) => {
    const stage = /** @type {HTMLElement} */ (document.getElementById("stage"));
    const taken = [];
    for (let i = 0; i < count; i++) {
      const start = performance.now();
      stage.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft" }));
      await new Promise((resolve) => stage.addEventListener("painted", resolve, { once: true }));
      taken.push(performance.now() - start);
    }
    return taken;
  }, FRAMES);
  await page.close();
  return times;
}

const starts = [];
for (let i = 0; i < STARTS; i++) starts.push(await firstPicture());
console.log(`Chromium ${browser.version()}, the pergola at 960 x 540`);
console.log(`first picture: ${median(starts)} ms, at worst ${Math.max(...starts).toFixed(1)}`);
for (const filter of ["hard", "tent5", "gauss7", "pcss", "vsm"])
  for (const size of [512, 2048]) {
    const times = await frames(`shadow.filter=${filter}&shadow.size=${size}`);
    console.log(`${filter}, a map of ${size}: ${median(times)} ms a frame`);
  }
await browser.close();
