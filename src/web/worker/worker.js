// Runs the C, one request at a time. host.h is the other side.
import { webglImports } from "./webgl.js";

/** @typedef {{memory: WebAssembly.Memory} & Record<string, (...values: number[]) => number>} Exports */

/** @type {Promise<WebAssembly.Module>} */
let program;
/** @type {NamedFile[]} */
let files;
/** @type {Exports | undefined} */
let c;
/** @type {Answer} */
let answer;

/** @type {(message: FromWorker, transfer?: Transferable[]) => void} */
const post = (message, transfer) => postMessage(message, { transfer });

const memory = () => /** @type {Exports} */ (c).memory.buffer;

/** @param {number} address */
function textAt(address) {
  const bytes = new Uint8Array(memory(), address >>> 0);
  return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
}

/** @type {Record<string, (...values: number[]) => unknown>} */
const page = {
  answer_text: (text) => answer.texts.push(textAt(text)),
  answer_numbers: (numbers, count) =>
    answer.numbers.push([...new Float64Array(memory(), numbers >>> 0, count)]),
  answer_pixels(address, width, height, channels) {
    const bytes = new Uint8ClampedArray(memory(), address >>> 0, width * height * channels).slice();
    answer.pictures.push({ bytes, width, height, channels });
  },
  report_progress: (progress) => post({ progress }),
  ...webglImports(memory, textAt),
};

/** libc links these calls. It uses only the one that asks for the environment, which is empty. */
const system = new Proxy(
  {
    /** @type {(count: number, size: number) => number} */
    environ_sizes_get(count, size) {
      for (const address of [count, size]) new Uint32Array(memory(), address, 1)[0] = 0;
      return 0;
    },
  },
  { get: (calls, name) => Reflect.get(calls, name) ?? (() => fail(`no ${String(name)} here`)) },
);

/** @type {(message: string) => never} */
function fail(message) {
  throw new Error(message);
}

/** @type {(exports: Exports, name: string, values: Argument[]) => boolean} */
function call(exports, name, values) {
  answer = { texts: [], numbers: [], pictures: [] };
  exports.begin_request();
  const numbers = values.map((value) => {
    if (typeof value === "number" || typeof value === "boolean") return Number(value);
    const bytes = typeof value === "string" ? new TextEncoder().encode(`${value}\0`) : value;
    const address = exports.take_argument(bytes.length) >>> 0 || fail("out of memory");
    new Uint8Array(memory()).set(bytes, address);
    return address;
  });
  return exports[name](...numbers) !== 0;
}

/** @returns {Promise<Exports>} */
async function start() {
  const imports = { page, wasi_snapshot_preview1: system };
  c = /** @type {Exports} */ ((await WebAssembly.instantiate(await program, imports)).exports);
  c._initialize();
  for (const [name, bytes] of files)
    if (!call(c, "add_file", [name, bytes, bytes.length])) fail(textAt(c.error_message()));
  return c;
}

/** @param {MessageEvent<ToWorker>} event */
async function receive({ data }) {
  if ("program" in data) {
    program = WebAssembly.compile(/** @type {BufferSource} */ (data.program));
    files = data.files;
    return;
  }
  try {
    const exports = c ?? (await start());
    if (!call(exports, data.name, data.values)) post({ fault: textAt(exports.error_message()) });
    else
      post(
        { answer },
        answer.pictures.map((picture) => picture.bytes.buffer),
      );
  } catch (error) {
    // The C was cut off in mid-flight, so its memory cannot be trusted.
    c = undefined;
    post({ fault: /** @type {Error} */ (error).message });
  }
}

addEventListener("message", receive);
