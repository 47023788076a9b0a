# The tests are one batch, so a solution scores only if it passes them all.
checker: standard
test_cases:
