"""LDtk's projects."""
