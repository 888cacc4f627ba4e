# A lamp, a blocker and a floor from the side. A wall behind them shows the penumbra, and two rods
# that cast no shadow follow the rays from the lamp's rims past the blocker's edge.
image: {width: 400, height: 340, samples: 4}
camera: {position: [0, 5, 30], target: [0, 5, 0], orthographic: 11}
ambient: {sky: 0.5, ground: 0.5}
lights:
  - type: spot
    position: [0, 10, 0]
    direction: [0, -1, 0]
    cone: 179
    softness: 0
    radius: 1.5
    falloff: 1000
    intensity: 12
    color: 1
    shadow: {filter: reference, rays: 16}
objects:
  - {shape: plane, scale: 12, rotate: [90, 0, 0], translate: [0, 5, -2], color: 0.25}
  - {shape: box, scale: [4, 0.01, 4], translate: [-4, 6, 0]}
  - {shape: box, scale: [4, 0.12, 0.1], translate: [-4, 6, 20], color: 0, cast: false}
  - {shape: box, scale: [8, 0.25, 0.1], translate: [0, -0.25, 20], color: 0, cast: false}
  - {shape: box, scale: [1.5, 0.12, 0.1], translate: [0, 10.1, 20], color: &gold [1, 0.5, 0], cast: false}
  - {shape: box, scale: [2.25, 0.12, 0.1], translate: [0, -0.1, 21], color: *gold, cast: false}
  - {shape: box, scale: &rod [0.04, 5.34, 0.1], rotate: [0, 0, 20.556], translate: [0.375, 5, 21],
     color: *gold, cast: false}
  - {shape: box, scale: *rod, rotate: [0, 0, -20.556], translate: [-0.375, 5, 21], color: *gold, cast: false}
