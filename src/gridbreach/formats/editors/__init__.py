"""The maps of level editors.

A reader (`tiled`, `ldtk`) makes an `EditorMap` of a file: which things lie on which cells, with no meaning given
to any of them. `apply_legend` then makes a grid of it by the legend's rules: `palette` says what each thing is,
`canvas` which cells it takes, and `links.from_rules` what links and fences it has. When there is no legend,
`starter_legend` lists what it holds.
"""
