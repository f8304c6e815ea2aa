"""The fields from which `search/engines/digging/` builds the routes of movers that dig and fetch keys."""
