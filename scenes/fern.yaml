# A colour map, and alpha cut-outs with their shadows.
image: {width: 1280, height: 720, samples: 4}
camera: {position: [0, 3, 4.2], target: [0.2, 0.3, 0]}
lights:
  - {type: directional, direction: [0.7, -1, 0.35]}
objects:
  - {mesh: fern.obj}
