// Takes a picture out of the page: as a PNG, a scene file, a command, a shader or a link.
import { find, make, part, write } from "./dom.js";
import { Engine } from "./engine.js";
import { canvasOf } from "./picture.js";
import { isMapping, typed } from "./settings.js";
import { address, sceneOf, settingIn, settingsOf, sides, source, state, watch } from "./state.js";

const choice = find("side", HTMLSelectElement);
const engine = new Engine((message) => message && write("notice", message));

/** @returns {Side} */
const side = () => sides()[choice.selectedIndex] ?? "left";
const stem = () => `${state.scene}-${settingIn(sceneOf(side()), "shadow.filter")}`;

/** @type {(name: string, blob: Blob) => void} */
function save(name, blob) {
  const link = make("a", { download: name, href: URL.createObjectURL(blob) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** The text is shown too, since not every page may write to the clipboard. @type {(text: string, hint: string) => Promise<void>} */
async function copy(text, hint) {
  const copied = await navigator.clipboard?.writeText(text).then(
    () => true,
    () => false,
  );
  write("copy-hint", `${copied ? "Copied." : "Copy this."} ${hint}`);
  const box = find("copied", HTMLTextAreaElement);
  Object.assign(box, { value: text, rows: Math.min(text.split("\n").length + 3, 24) });
  find("copy", HTMLDialogElement).showModal();
  box.select();
  box.scrollTop = 0;
}

/** YAML in one line. Texts but plain words keep JSON's quotes. @type {(value: Json) => string} */
function flow(value) {
  if (Array.isArray(value)) return `[${value.map(flow).join(", ")}]`;
  if (isMapping(value))
    return `{${Object.entries(value)
      .map(([key, each]) => `${key}: ${flow(each)}`)
      .join(", ")}}`;
  return typeof value === "string" && /^[a-z][\w.-]*$/.test(value) ? value : JSON.stringify(value);
}

/** @param {Mapping} scene */
function yaml(scene) {
  const lines = Object.entries(scene).flatMap(([key, value]) =>
    Array.isArray(value)
      ? [`${key}:`, ...value.map((item) => `  - ${flow(item)}`)]
      : `${key}: ${flow(value)}`,
  );
  return `${lines.join("\n")}\n`;
}

/** For a POSIX shell. @param {string} word */
const quoted = (word) => (/^[\w./=,-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

function command() {
  const settings = settingsOf(side()).flatMap(([key, value]) => [
    "--set",
    `${key}=${typed(value)}`,
  ]);
  const view = state.view === "color" ? [] : ["--view", state.view];
  return ["gnomon", "render", source().path, ...settings, ...view, "-o", `${stem()}.png`]
    .map(quoted)
    .join(" ");
}

part("save-png").onclick = () =>
  canvasOf(side()).toBlob((blob) => blob && save(`${stem()}.png`, blob));

part("save-scene").onclick = () => {
  const scene = sceneOf(side());
  const meshes = /** @type {Mapping[]} */ (scene.objects).flatMap((object) => object.mesh ?? []);
  save(`${stem()}.yaml`, new Blob([yaml(scene)], { type: "application/yaml" }));
  write("notice", meshes.length ? `Keep the scene file in the folder of ${meshes[0]}.` : "");
};

part("copy-command").onclick = () =>
  copy(
    command(),
    `Run it in ${state.scene.startsWith("own") ? "the model's" : "gnomon's"} folder.`,
  );

part("copy-shader").onclick = () => {
  const inputs = [JSON.stringify(sceneOf(side())), find("dialect", HTMLSelectElement).value];
  engine.run(source().files, performance.now(), async () =>
    copy((await engine.ask("emit", ...inputs)).texts[0], "Its first comment says how to call it."),
  );
};

part("copy-link").onclick = () =>
  copy(
    new URL(address(), location.href).href,
    "Its part from # on works with any copy of the page.",
  );

watch(() => {
  choice.hidden = sides().length === 1;
});
