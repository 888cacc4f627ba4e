# Edges that pass exactly through pixel and texel centres, where only the fill rule decides.
image: {width: 64, height: 64}
camera: {position: [0, 32, 0], target: [0, 0, 0], fov: 90, near: 1, far: 64}
lights:
  - direction: [0, -1, 0]
    shadow: {size: 64, frustum: {width: 64, depth: 64}}
objects:
  - {shape: plane, scale: 20.5, color: [0.7, 0.3, 0.1]}
  - {shape: plane, scale: [4.25, 1, 6.25], translate: [2, 16, 0], color: [0.1, 0.3, 0.7]}
