"""Following people and things from frame to frame, to decide who carried what."""
