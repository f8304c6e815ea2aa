"""One adapter per problem. Each module has a `PROBLEM`."""
