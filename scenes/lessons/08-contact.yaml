# A stool under a coarse map with a generous bias, which parts the shadows from its feet.
image: {width: 280, height: 200}
camera: {position: [1.2, 2.2, 3.6], target: [0.35, 0.3, 0], fov: 30}
lights:
  - direction: [1, -0.9, 0.25]
    intensity: 1.4
    shadow:
      filter: tent3
      size: 256
      frustum: {width: 6, depth: 10}
      bias: {constant: 0.03}
      contact: {length: 0.35, steps: 16}
      rays: 16
ground: true
objects:
  - {shape: cylinder, scale: [0.55, 0.04, 0.55], translate: [0, 0.84, 0], color: &wood [0.7, 0.4, 0.1]}
  - {shape: cylinder, scale: &leg [0.06, 0.4, 0.06], translate: [-0.4, 0.4, 0.15], color: *wood}
  - {shape: cylinder, scale: *leg, translate: [0.25, 0.4, 0.35], color: *wood}
  - {shape: cylinder, scale: *leg, translate: [0.1, 0.4, -0.4], color: *wood}
