# A post and a ball under a sun 45° high, with a map so coarse that its texels show.
image: {width: 280, height: 200}
camera: {position: [3.4, 5.2, 5.4], target: [0.1, 0.55, 0.1], fov: 29}
lights:
  - direction: [1, -1, 0]
    shadow:
      filter: hard
      size: 64
      frustum: {width: 6.4, depth: 10}
objects:
  - {shape: plane, scale: [4.4, 1, 3.1]}
  - {shape: box, scale: [0.08, 0.8, 0.45], rotate: [0, 20, 0], translate: [-0.8, 0.8, 1.1],
     color: [0.16, 0.3, 0.65]}
  - {shape: sphere, scale: 0.65, translate: [-0.3, 0.65, -0.8], color: [0.85, 0.45, 0.1]}
