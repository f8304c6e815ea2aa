# More files of the core, for digging.
