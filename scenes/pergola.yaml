# Slats and columns under a sun: many straight edges, near and far from their shadows.
image: {width: 1280, height: 720}
camera: {position: [9, 9, 14], target: [-0.5, 0.6, 0.5], fov: 38}
lights:
  - {type: directional, direction: [-1, -2, 0.6], angle: 2}
objects:
  - {shape: plane, scale: 11, color: [0.62, 0.6, 0.55]}
  - {mesh: pergola.obj, color: [0.7, 0.5, 0.3]}
