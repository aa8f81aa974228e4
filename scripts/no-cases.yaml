# For `npm start -- SUBJECT`: the built-in cases only.
cases: []
