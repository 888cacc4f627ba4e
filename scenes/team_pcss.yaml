# The pergola, filtered by a shader that is not gnomon's.
image: {width: 1280, height: 720}
camera: {position: [9, 9, 14], target: [-0.5, 0.6, 0.5], fov: 38}
lights:
  - direction: [-1, -2, 0.6]
    angle: 2
    shadow:
      size: 1024
      frustum: {width: 24, depth: 30}
      shader:
        file: team_pcss.glsl
        call: softShadow(coord, slope)
        uniforms: {softness: spread, radiusRange: [0.75, 5]}
        textures: {shadowMap: map, shadowDepths: map}
        reach: 1
objects:
  - {shape: plane, scale: 11, color: [0.62, 0.6, 0.55]}
  - {mesh: pergola.obj, color: [0.7, 0.5, 0.3]}
