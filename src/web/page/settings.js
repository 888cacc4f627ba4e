// Dotted keys, applied to a scene as `--set` applies them.

/** @type {(value: Json | undefined) => value is Mapping} */
export const isMapping = (value) =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** As people type it: JSON, or else a word. @type {(text: string) => Json} */
export function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** @param {Json} value */
export const typed = (value) => (typeof value === "string" ? value : JSON.stringify(value));

/** `shadow` stands for that of each light. @type {(scene: Mapping, key: string) => string[][]} */
function pathsOf(scene, key) {
  const lights = /** @type {Json[]} */ (scene.lights);
  const keys = key.startsWith("shadow.") ? lights.map((_, i) => `lights.${i}.${key}`) : [key];
  return keys.map((each) => each.split("."));
}

/** @type {(scene: Mapping, settings: Iterable<[string, Json]>) => Mapping} */
export function applied(scene, settings) {
  const copy = structuredClone(scene);
  for (const [key, value] of settings)
    for (const path of pathsOf(copy, key)) {
      let section = copy;
      for (const step of path.slice(0, -1)) {
        if (!section[step] || typeof section[step] !== "object") section[step] = {};
        section = /** @type {Mapping} */ (section[step]);
      }
      section[path[path.length - 1]] = structuredClone(value);
    }
  return copy;
}

/** @type {(scene: Mapping, key: string) => Json | undefined} */
export function valueAt(scene, key) {
  /** @type {Json | undefined} */
  let value = scene;
  for (const step of pathsOf(scene, key)[0])
    value = typeof value === "object" ? /** @type {Mapping | null} */ (value)?.[step] : undefined;
  return value;
}

/** A new value replaces those of its parts too. @type {(settings: Settings, key: string, value?: Json) => void} */
export function assign(settings, key, value) {
  for (const old of settings.keys())
    if (old === key || old.startsWith(`${key}.`)) settings.delete(old);
  if (value !== undefined) settings.set(key, value);
}
