"""From a frame to the map: how far a thing is, in which room, and which parts of the view are private."""
