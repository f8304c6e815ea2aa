"""Whether a level can be won, lost or explored, without regard to cost."""
