# Two point lights in a closed room: their shadows cross the edges and corners of the cube maps.
image: {width: 1280, height: 720}
camera: {position: [3.7, 0.3, 3.7], target: [-1, -1.6, -2], fov: 62}
ambient: {sky: 0.07, ground: 0.05}
lights:
  - {type: point, position: [0, 0, 0], radius: 0.08, color: [1, 0.8, 0.55], intensity: 1.2}
  - {type: point, position: [2.5, 1.5, -2], color: [0.3, 0.5, 1], intensity: 0.6}
objects:
  - {shape: box, scale: [4, 3, 4]}
  - {shape: torus, scale: 0.7, rotate: [50, 45, 0], translate: [-1.6, -1.2, -1.6], color: [0.8, 0.5, 0.1]}
  - {shape: cylinder, scale: [0.15, 1.3, 0.15], translate: [1, -1.7, -1.8]}
  - {shape: sphere, scale: 0.6, translate: [-2, -2.4, 1], color: [0.7, 0.14, 0.1]}
