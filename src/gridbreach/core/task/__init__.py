"""A question with keys, doors and bombs, in the form that the planner and the floods share."""
