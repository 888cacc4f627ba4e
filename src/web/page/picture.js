// The two sides, under their slider.
import { clamp, find, make, onArrows, onDrag, paint, part, placeIn, write } from "./dom.js";
import { Engine } from "./engine.js";
import { change, nameOf, sceneOf, sides, source, sources, state, VIEWS, watch } from "./state.js";

/** @param {Side} side */
export const canvasOf = (side) => find(side, HTMLCanvasElement);

const faults = { left: "", right: "" };

/** @param {Side} side */
function engineFor(side) {
  return new Engine((message) => {
    faults[side] = message;
    showFaults();
  });
}

function showFaults() {
  const right = state.right.size && faults.right && `On the right: ${faults.right}`;
  write("fault", faults.left || right || "");
  for (const side of sides()) canvasOf(side).classList.toggle("stale", faults[side] !== "");
}

const engines = { left: engineFor("left"), right: engineFor("right") };
const stage = part("stage");

/** @param {Side} side */
function draw(side) {
  const inputs = [JSON.stringify(sceneOf(side)), state.view];
  engines[side].run(source().files, inputs, async () => {
    const [picture] = (await engines[side].ask("render", ...inputs)).pictures;
    paint(canvasOf(side), picture);
    if (side === "left") stage.style.setProperty("--shape", String(picture.width / picture.height));
    stage.classList.toggle("coarse", picture.width < 0.6 * stage.clientWidth);
    stage.dispatchEvent(new Event("painted"));
  });
}

const divider = part("divider");
/** @param {number} share */
const split = (share) => change({ split: Number(clamp(share, 0, 1).toFixed(3)) });
onDrag(divider, (event) => split(placeIn(stage, event)[0]));
onArrows(divider, (right) => split(state.split + right / 25));

const scenes = find("scene", HTMLSelectElement);
const views = find("view", HTMLSelectElement);
views.append(...VIEWS.map((view) => new Option(view)));
views.onchange = () => change({ view: views.value });
scenes.onchange = () => chooseScene(scenes.value);

/** The filters stay, since they suit any scene. @param {string} scene */
export function chooseScene(scene) {
  /** @param {Settings} settings */
  const kept = (settings) => new Map([...settings].filter(([key]) => key === "shadow.filter"));
  change({ scene, left: kept(state.left), right: kept(state.right), pixel: undefined });
}

watch(() => {
  if (scenes.length !== sources.size)
    scenes.replaceChildren(...[...sources.keys()].map((name) => make("option", { text: name })));
  scenes.value = state.scene;
  views.value = state.view;
  stage.classList.toggle("single", sides().length === 1);
  stage.style.setProperty("--split", `${100 * state.split}%`);
  divider.ariaValueNow = String(Math.round(100 * state.split));
  for (const side of sides()) {
    write(`${side}-name`, nameOf(side));
    draw(side);
  }
  showFaults();
});
