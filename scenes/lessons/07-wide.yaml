# The floor from above, in the shadow of a plate that hangs behind the camera.
# One texel is one pixel, and the disk's radius is 24 of them.
image: {width: 256, height: 192}
camera: {position: [0, 1, 0], target: [0, 0, 0], up: [0, 0, -1], orthographic: 3, near: 0.5, far: 2}
lights:
  - direction: [0, -1, 0]
    # Seen from the floor, 3 m below the plate, this sun gives a penumbra of that same radius.
    angle: 14.25
    shadow: {filter: disk, radius: 24, size: 512, frustum: {width: 8, depth: 8}}
objects:
  - {shape: plane, scale: 4}
  - {shape: plane, scale: [1.2, 1, 0.75], rotate: [0, 12, 0], translate: [0, 3, 0]}
