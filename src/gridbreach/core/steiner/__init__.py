"""The cheapest walls whose removal joins some places: a node-weighted Steiner tree. `search/connect.py` uses these."""
