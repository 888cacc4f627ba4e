// What is built into the page, unpacked.

/** @param {string} base64 */
export function decoded(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** @param {string} id of an element that holds gzip in base64 */
function unpacked(id) {
  const packed = new Blob([decoded(document.getElementById(id)?.textContent ?? "")]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip")));
}

const [bytes, json] = await Promise.all([
  unpacked("program").arrayBuffer(),
  unpacked("contents").json(),
]);

export const program = new Uint8Array(bytes);
/** @type {Contents} */
export const { controls, examples, files, sheets, exercises } = json;
