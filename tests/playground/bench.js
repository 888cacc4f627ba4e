// node tests/playground/bench.js [MODEL...]: times the built page in Chromium. One worker draws
// each frame.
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

/** From a key that turns the camera until the new picture is on the canvas.
 * @param {Awaited<ReturnType<typeof openPage>>} page @param {number} count */
async function frames(page, count) {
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
  }, count);
  await page.close();
  return times;
}

const starts = [];
for (let i = 0; i < STARTS; i++) starts.push(await firstPicture());
console.log(`Chromium ${browser.version()}, the pergola at 960 x 540`);
console.log(`first picture: ${median(starts)} ms, at worst ${Math.max(...starts).toFixed(1)}`);
for (const filter of ["hard", "tent5", "gauss7", "pcss", "vsm"])
  for (const size of [512, 2048]) {
    const times = await frames(
      await openPage(`#scene=pergola&shadow.filter=${filter}&shadow.size=${size}`),
      FRAMES,
    );
    console.log(`${filter}, a map of ${size}: ${median(times)} ms a frame`);
  }
for (const hash of ["pergola&shadow.filter=soft", "three_acne"])
  console.log(
    `${hash}: ${median(await frames(await openPage(`#scene=${hash}`), FRAMES / 5))} ms a frame`,
  );
for (const model of process.argv.slice(2)) {
  const page = await openPage("#scene=pergola");
  const start = performance.now();
  await page.setInputFiles("#model", model);
  await page.waitForURL(/scene=own/, { timeout: 0 });
  await settled(page);
  const opening = (performance.now() - start).toFixed(0);
  console.log(`${model}: opens in ${opening} ms, ${median(await frames(page, 5))} ms a frame`);
}
await browser.close();
