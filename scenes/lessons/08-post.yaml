# A post and a ring under a sun 5 degrees wide. Shadows start sharp and grow soft.
image: {width: 280, height: 200}
camera: {position: [1.7, 5.5, 6.5], target: [1.1, 0.6, -0.1], fov: 34}
lights:
  - {direction: [1, -0.8, 0.1], angle: 5, intensity: 1.4, shadow: {filter: pcss, size: 512, rays: 64}}
ground: true
objects:
  - {shape: box, scale: [0.17, 1.6, 0.17], translate: [-0.9, 1.6, -1.2], color: [0.16, 0.26, 0.6]}
  - {shape: torus, scale: [1.1, 0.7, 1.1], rotate: [0, 0, 90], translate: [-0.6, 1.1, 1], color: [0.7, 0.4, 0.1]}
