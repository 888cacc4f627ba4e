# A lamp of radius 0.5 m hangs 10 m over the floor, and a plate's edge 4 m under the lamp.
# The camera looks down at the floor from below the plate.
image: {width: 64, height: 32}
camera: {position: [0, 1, 0], target: [0, 0, 0], up: [0, 0, -1], orthographic: 1, near: 0.5, far: 2}
lights:
  - type: spot
    position: [0, 10, 0]
    direction: [0, -1, 0]
    cone: 90
    radius: 0.5
    shadow: {filter: pcss, search: classic, size: 512, frustum: {near: 2, far: 12}}
objects:
  - {shape: plane, scale: 10}
  - {shape: plane, scale: 2, translate: [-2, 6, 0]}
