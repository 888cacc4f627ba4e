# A sun 60 degrees from the vertical, a wall, and a roof 2 m up. The map is coarse on purpose.
image: {width: 320, height: 200}
camera: {position: [3, 7, 8], target: [0.4, 0.2, 0], fov: 32}
lights:
  - direction: [1.7320508, -1, 0]
    angle: 4
    intensity: 1.5
    shadow: {filter: hard, size: 128, rays: 64, frustum: {width: 12.8, depth: 20}}
objects:
  - {shape: plane, scale: [6, 1, 5]}
  - {shape: box, scale: [0.05, 0.5, 0.8], rotate: [0, 15, 0], translate: [-1.5, 0.5, 1.5], color: [0.16, 0.3, 0.65]}
  - {shape: box, scale: [0.7, 0.03, 0.7], rotate: [0, 25, 0], translate: [-1.8, 2, -1], color: [0.85, 0.45, 0.1]}
