"""The tests of the question bank. `teaching/questions/check` runs them."""
