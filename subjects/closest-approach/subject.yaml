kind: function
summary: Which of two ships gives way, from positions and velocities
function: encounter
sources: [closest_approach.c]
inputs:
  own: {x: [-20000, 20000], y: [-20000, 20000], vx: [-25, 25], vy: [-25, 25], radius: [1, 200]}
  other: {x: [-20000, 20000], y: [-20000, 20000], vx: [-25, 25], vy: [-25, 25], radius: [1, 200]}
