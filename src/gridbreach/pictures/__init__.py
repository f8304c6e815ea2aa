"""Pictures of grids and answers.

`scene_of` turns an answer into a `Scene`: one or more panels, each a map with a play, a heat map or a region
on it, numbered events and a sentence. Only that step knows the kinds of answer. `terminal`, `raster` and
`page` then draw any scene, sharing one `TileLayer` (what each cell shows), one palette and one set of icons.
"""
