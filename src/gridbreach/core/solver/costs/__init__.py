"""How cheaply a level can be won or lost."""
