kind: function
summary: Sorts and merges an array of room bookings, and finds clashes
function: merge_bookings
sources: [bookings.c]
inputs:
  bookings: {length: [0, 8]}
