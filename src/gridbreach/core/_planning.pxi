# More files of the core, for planning.
