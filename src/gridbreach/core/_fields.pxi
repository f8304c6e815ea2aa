# More files of the core, for fields.
