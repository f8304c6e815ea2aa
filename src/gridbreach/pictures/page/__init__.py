"""Scenes as one self-contained web page. The script knows no rules: it plays back changes listed for it."""
