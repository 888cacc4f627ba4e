# A lamp 10 units from a few low shapes, with its near plane far too close.
image: {width: 400, height: 200}
camera: {position: [1.6, 3.4, 4.6], target: [0.3, 0, -0.1], fov: 26}
lights:
  - type: spot
    position: [-8, 6, 0]
    direction: [8, -6, 0]
    cone: 40
    radius: 0
    intensity: 1.5
    shadow: {filter: hard, size: 512, rays: 1, frustum: {near: 0.00002, far: 20}}
objects:
  - {shape: plane, scale: 6}
  - {shape: cylinder, scale: [0.12, 0.7, 0.12], translate: [-0.5, 0.7, -0.8], color: [0.8, 0.5, 0.1]}
  - {shape: sphere, scale: 0.4, translate: [-0.7, 0.4, 0.6], color: [0.15, 0.3, 0.65]}
  - {shape: box, scale: 0.15, translate: [0.9, 0.15, 0.8], color: [0.8, 0.5, 0.1]}
