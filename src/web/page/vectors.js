// Just enough to move the camera and the light by hand.

/** @type {(a: number[], b: number[], times?: number) => number[]} */
export const plus = (a, b, times = 1) => a.map((value, i) => value + times * b[i]);

/** @type {(a: number[], b: number[]) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: number[], b: number[]) => number[]} */
export const cross = (a, b) =>
  a.map((_, i) => a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);

/** @type {(a: number[], times: number) => number[]} */
export const scaled = (a, times) => a.map((value) => value * times);

/** @param {number[]} a */
export const unit = (a) => scaled(a, 1 / (Math.hypot(...a) || 1));

/** Two unit vectors at right angles, mixed by an angle. @type {(from: number[], toward: number[], angle: number) => number[]} */
export const turned = (from, toward, angle) =>
  plus(scaled(from, Math.cos(angle)), toward, Math.sin(angle));

/** To a thousandth of `size`, which keeps addresses short. @type {(a: number[], size: number) => number[]} */
export function rounded(a, size) {
  const digits = Math.min(Math.max(3 - Math.floor(Math.log10(size)), 0), 20);
  return a.map((value) => Number(value.toFixed(digits)));
}
