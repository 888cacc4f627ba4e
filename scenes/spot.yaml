# Shapes at several heights under a spot light.
image: {width: 1280, height: 720}
camera: {position: [0, 6.5, 9], target: [0.4, 0.3, -0.3]}
ambient: {sky: [0.05, 0.06, 0.1], ground: 0.02}
lights:
  - {type: spot, position: [-4, 7, 2.5], direction: [4, -7, -2.7], cone: 56, radius: 0.3, intensity: 1.3}
objects:
  - {shape: plane, scale: 20}
  - {shape: torus, scale: 0.9, rotate: [20, 0, 10], translate: [-1.2, 2.1, 0], color: [0.8, 0.5, 0.1]}
  - {shape: sphere, scale: 0.55, translate: [0.1, 0.55, 1.9], color: [0.7, 0.14, 0.1]}
  - {shape: box, scale: [0.35, 0.7, 0.35], rotate: [0, 30, 0], translate: [1.9, 0.7, 0.4],
     color: [0.15, 0.3, 0.65]}
  - {shape: cylinder, scale: [0.08, 1, 0.08], translate: [-1.9, 1, -1.2]}
