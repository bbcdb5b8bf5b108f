"""What every page shares: the frame, the stylesheet, scripts, and the pieces drawn twice."""
