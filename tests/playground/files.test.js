import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { browser, expectPixels, openPage, pictureOf, scratch, settled, shell } from "./browser.js";

after(() => browser.close());
cpSync("scenes", `${scratch}/scenes`, { recursive: true });

async function copied(page, button) {
  await page.click(button);
  await page.waitForSelector("dialog[open]");
  const text = await page.evaluate(() => navigator.clipboard.readText());
  assert.equal(await page.inputValue("#copied"), text);
  await page.keyboard.press("Escape");
  return text;
}

async function save(page, button, path) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
  await download.saveAs(`${scratch}/${path}`);
}

/** The saved PNG, the saved scene and the copied command all give the picture. */
async function expectExports(page, side, folder, from) {
  await save(page, "#save-png", "saved.png");
  await expectPixels(page, side, "saved.png");
  await save(page, "#save-scene", `${folder}/saved.yaml`);
  shell(`gnomon render $T/${folder}/saved.yaml -o $T/scene.png`);
  await expectPixels(page, side, "scene.png");
  const command = await copied(page, "#copy-command");
  shell(command, `${scratch}/${from}`);
  await expectPixels(page, side, `${from}/${command.split(" ").at(-1)}`);
}

async function drop(page, files) {
  const listed = Object.entries(files).map(([name, bytes]) => [name, [...Buffer.from(bytes)]]);
  await page.evaluate((listed) => {
    document.getElementById("notice").textContent = "Reading";
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of listed)
      dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, listed);
  await page.waitForFunction(
    () => !document.getElementById("notice").textContent.startsWith("Reading"),
  );
  await settled(page);
  return page.textContent("#notice");
}

const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };

test("the buttons give this picture's PNG, scene, command and shader", async () => {
  const settings = "shadow.bias.constant=0.002&shadow.contact.length=0.5&camera.position=[8,7,15]";
  const page = await openPage(
    `#scene=pergola&${settings}&right.shadow.filter=disk&right.shadow.bias=auto&right.shadow.taps=7`,
    CLIPBOARD,
  );
  await expectExports(page, "left", "scenes", ".");
  await page.selectOption("#side", "Right");
  await expectExports(page, "right", "scenes", ".");
  for (const dialect of ["glsl", "hlsl"]) {
    await page.selectOption("#dialect", dialect);
    assert.equal(
      await copied(page, "#copy-shader"),
      shell(`gnomon shader emit disk --dialect ${dialect} --set shadow.taps=7`),
    );
  }
  assert.equal(await copied(page, "#copy-link"), page.url());
  assert.deepEqual(page.complaints, []);
  await page.close();
});

test("a dropped model is drawn as the program draws it, and a bad file gets a message", async () => {
  const page = await openPage("#scene=lab", CLIPBOARD);
  const name = `it's "my" <b> $fern #1.obj`;
  const read = (file) => readFileSync(`scenes/${file}`);
  const beside = Object.fromEntries(
    ["fern.mtl", "fern_frond.png", "fern_tiles.png"].map((file) => [file, read(file)]),
  );
  writeFileSync(`${scratch}/scenes/${name}`, read("fern.obj"));
  assert.match(await drop(page, { [name]: read("fern.obj") }), /fern.mtl.*drop it together/);
  assert.match(
    await drop(page, { [name]: read("fern.obj"), ...beside }),
    /^If it lies on its side/,
  );
  await expectExports(page, "left", "scenes", "scenes");
  await page.selectOption("#scene", "own-z-up");
  await page.press("#stage", "ArrowLeft");
  await settled(page);
  await expectExports(page, "left", "scenes", "scenes");

  const good = await pictureOf(page);
  for (const [files, message] of [
    [{ "a.obj": "v 0 0 0\nf 1 2 3\n" }, /a.obj:2: /],
    [{ "a.obj": "" }, /a.obj: it has no faces/],
    [{ "a.obj": read("fern_frond.png") }, /a.obj/],
    [{ "a.obj": "version https://git-lfs.github.com/spec/v1\n" }, /LFS/],
    [{ "a.glb": "glTF" }, /one .obj file/],
  ]) {
    assert.match(await drop(page, files), message);
    assert.ok((await pictureOf(page)) === good);
  }
  await page.press("#stage", "ArrowLeft");
  await settled(page);
  assert.ok((await pictureOf(page)) !== good);
  await page.setInputFiles("#model", "scenes/pergola.obj");
  await page.waitForFunction(
    (good) => document.getElementById("left").toDataURL() !== good,
    await pictureOf(page),
  );
  assert.deepEqual(page.complaints, []);
  await page.close();
});
