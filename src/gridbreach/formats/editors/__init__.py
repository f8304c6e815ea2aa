"""The maps of level editors.

A reader (`tiled`, `ldtk`) makes a `Sheet` of a file: which things lie on which cells, with no meaning given
to any of them. `painting` then makes a grid of the sheet by the legend's rules, or, when there is no legend,
`starter` lists what the sheet holds.
"""
