kind: function
summary: Whether an exchange is open at a Unix time, with holidays and summer time
function: market_state
sources: [market_hours.c]
