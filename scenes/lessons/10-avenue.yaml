# A row of posts that runs from the camera's feet into the distance.
image: {width: 280, height: 200}
camera: {position: [0, 1.6, 0], target: [0, 0, -6], fov: 45}
lights:
  - direction: [1, -1.1, 0.35]
    angle: 0
    intensity: 1.3
    shadow: {filter: hard, size: 256, distance: 64, rays: 1}
objects:
  - {shape: plane, scale: 40, translate: [0, 0, -30]}
  - {shape: torus, scale: 0.4, rotate: [0, 0, 70], translate: [-0.6, 0.45, -3.4], color: [0.15, 0.3, 0.65]}
  - {shape: cylinder, scale: &post [0.15, 1.2, 0.15], translate: [-1.4, 1.2, -5], color: &wood [0.8, 0.5, 0.1]}
  - {shape: cylinder, scale: *post, translate: [-1.4, 1.2, -7], color: *wood}
  - {shape: cylinder, scale: *post, translate: [-1.4, 1.2, -10], color: *wood}
  - {shape: cylinder, scale: *post, translate: [-1.4, 1.2, -14], color: *wood}
  - {shape: cylinder, scale: *post, translate: [-1.4, 1.2, -20], color: *wood}
  - {shape: cylinder, scale: *post, translate: [-1.4, 1.2, -28], color: *wood}
  - {shape: cylinder, scale: *post, translate: [-1.4, 1.2, -40], color: *wood}
  - {shape: cylinder, scale: *post, translate: [-1.4, 1.2, -56], color: *wood}
