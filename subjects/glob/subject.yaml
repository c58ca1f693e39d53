kind: function
summary: Matches a path against a shell pattern
function: glob_matches
sources: [glob.c]
