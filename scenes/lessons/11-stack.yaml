# A ring high up, whose shadow falls partly on a wall. The shadow of the wall should show nothing of it.
image: {width: 280, height: 170}
camera: {position: [3.2, 4.2, 4.2], target: [0.9, 0, 0.3], fov: 36}
lights:
  - direction: [1, -0.6, 0]
    angle: 1
    intensity: 1.7
    shadow: {size: 256, rays: 32, field_size: 96, frustum: {width: 8, depth: 20}}
objects:
  - {shape: plane, scale: 8}
  - {shape: box, scale: [0.05, 0.9, 1], translate: [-0.5, 0.9, 0], color: [0.8, 0.5, 0.1]}
  - {shape: torus, scale: 0.9, rotate: [0, 0, 60], translate: [-5.5, 4, 0.8], color: [0.15, 0.3, 0.65]}
