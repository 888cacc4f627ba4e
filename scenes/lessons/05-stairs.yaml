# The floor from above, in the shadow of a ring and a bar that hang behind the camera.
# The map is coarse: one texel is 0.125 m, or 8 pixels.
image: {width: 256, height: 192}
camera: {position: [0, 1, 0], target: [0, 0, 0], up: [0, 0, -1], orthographic: 3, near: 0.5, far: 2}
lights:
  - direction: [0, -1, 0]
    shadow: {size: 64, frustum: {width: 8, depth: 8}}
objects:
  - {shape: plane, scale: 4}
  - {shape: torus, scale: 1.15, translate: [-0.55, 2, 0]}
  - {shape: box, scale: [0.25, 0.05, 1.2], rotate: [0, -17, 0], translate: [1.25, 2, 0]}
