"""The general engine: searches over whole states that know nothing but the rulebook."""
