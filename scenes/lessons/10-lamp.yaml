# A point light 1.5 units above a floor. Shadows run from the cube's bottom face into its sides.
image: {width: 560, height: 320}
camera: {position: [1.5, 7.5, 6], target: [0, 0, 0], fov: 36}
lights:
  - {type: point, position: [0, 1.5, 0], intensity: 1.2, shadow: {size: 512}}
objects:
  - {shape: plane, scale: 12}
  - {shape: cylinder, scale: [0.1, 0.5, 0.1], translate: [0.9, 0.5, 0.2]}
  - {shape: sphere, scale: 0.3, translate: [-0.8, 0.55, 0.8]}
