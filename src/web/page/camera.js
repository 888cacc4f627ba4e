// Orbits and zooms the camera, and picks a pixel.
import { clamp, onArrows, onDrag, part, placeIn } from "./dom.js";
import { change, sceneOf, set, settingIn, sizeOf } from "./state.js";
import { cross, dot, plus, rounded, scaled, turned, unit } from "./vectors.js";

const [LOWEST, HIGHEST] = [0.03, 1.53];

/** @type {(scene: Mapping, key: string) => number[]} */
export const vectorIn = (scene, key) => /** @type {number[]} */ (settingIn(scene, key));

/** `right` and `ahead` are level. @param {Mapping} scene */
export function cameraOf(scene) {
  const target = vectorIn(scene, "camera.target");
  const offset = plus(vectorIn(scene, "camera.position"), target, -1);
  const up = unit(vectorIn(scene, "camera.up"));
  const right = unit(cross(up, offset));
  return { target, offset, up, right, ahead: cross(up, right) };
}

/** Angles are in radians. @type {(around: number, higher: number, farther?: number) => void} */
function orbit(around, higher, farther = 1) {
  const { target, offset, up, right, ahead } = cameraOf(sceneOf("left"));
  const distance = Math.hypot(...offset) * farther;
  const height = Math.asin(dot(unit(offset), up));
  const level = turned(scaled(ahead, -1), right, around);
  const way = turned(level, up, clamp(height + higher, Math.min(height, LOWEST), HIGHEST));
  set("left", "camera.position", rounded(plus(target, way, distance), distance));
}

/** @param {number} farther */
function zoom(farther) {
  const height = settingIn(sceneOf("left"), "camera.orthographic");
  if (height) set("left", "camera.orthographic", Number((Number(height) * farther).toPrecision(4)));
  else orbit(0, 0, farther);
}

const stage = part("stage");
let last = [0, 0];
let dragging = false;

onDrag(stage, (event) => {
  const [right, down] = [event.clientX - last[0], event.clientY - last[1]];
  if (event.type === "pointerdown") dragging = false;
  else if (dragging || Math.hypot(right, down) > 4) {
    dragging = true;
    if (right || down) orbit(-right / 200, down / 200);
  } else if (event.type === "pointerup") {
    const size = sizeOf(sceneOf("left"));
    const pixel = placeIn(stage, event).map((share, i) =>
      clamp(Math.floor(share * size[i]), 0, size[i] - 1),
    );
    change({ pixel, tab: "pixel" });
  } else return;
  last = [event.clientX, event.clientY];
});

onArrows(stage, (right, down) => orbit(-right / 12, down / 12));
part("nearer").onclick = () => zoom(1 / 1.2);
part("farther").onclick = () => zoom(1.2);

// Until the picture has been clicked, the wheel scrolls the page.
stage.addEventListener(
  "wheel",
  (event) => {
    if (document.activeElement !== stage) return;
    event.preventDefault();
    zoom(1.08 ** Math.sign(event.deltaY));
  },
  { passive: false },
);
