"""Why an answer is what it is. This loads the pictures, so it is imported only for an explanation."""
