kind: function
summary: Climb or descend advice for two aircraft
function: advise
sources: [collision_advisory.c]
