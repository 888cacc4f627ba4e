# A sundial among a few shapes, under an afternoon sun.
image: {width: 1280, height: 720, samples: 4}
camera: {position: [4.2, 5.2, 8.4], target: [0.3, 0.4, -0.5], fov: 33}
lights:
  - {type: directional, direction: [0.85, -0.72, -0.42], intensity: 1.25}
ground: true
objects:
  - {shape: cylinder, scale: [2.3, 0.1, 2.3], translate: [0, 0.1, 0], color: [0.74, 0.68, 0.56]}
  - {shape: cylinder, scale: [0.06, 1.2, 0.06], rotate: [-35, 0, 0], translate: [0, 1.1, -0.6],
     color: [0.55, 0.3, 0.08]}
  - {shape: torus, scale: [1.15, 0.45, 1.15], rotate: [62, 40, 0], translate: [-3.2, 1.05, -1.6],
     color: [0.1, 0.42, 0.4]}
  - {shape: sphere, scale: 0.6, translate: [-1.6, 0.6, 2.9], color: [0.72, 0.16, 0.1]}
  - {shape: box, scale: [0.4, 1, 0.4], rotate: [0, 20, 0], translate: [2.2, 1, -3],
     color: [0.16, 0.26, 0.6]}
  - {shape: box, scale: 0.08, translate: [1.9, 0.28, 0], color: &mark [0.2, 0.15, 0.1]}
  - {shape: box, scale: 0.08, translate: [1.34, 0.28, -1.34], color: *mark}
  - {shape: box, scale: 0.08, translate: [1.34, 0.28, 1.34], color: *mark}
  - {shape: box, scale: 0.08, translate: [0, 0.28, -1.9], color: *mark}
  - {shape: box, scale: 0.08, translate: [0, 0.28, 1.9], color: *mark}
  - {shape: box, scale: 0.08, translate: [-1.34, 0.28, -1.34], color: *mark}
  - {shape: box, scale: 0.08, translate: [-1.34, 0.28, 1.34], color: *mark}
  - {shape: box, scale: 0.08, translate: [-1.9, 0.28, 0], color: *mark}
