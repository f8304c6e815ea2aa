# More files of the core, for routes.
