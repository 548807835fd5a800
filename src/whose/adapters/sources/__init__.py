"""What can be watched: video files, webcams, streams, folders of pictures, ROS bags, and pictures from Python."""

from whose.adapters.sources.addresses import safe_name
from whose.adapters.sources.frames import Frame, Gap
from whose.adapters.sources.merging import together
from whose.adapters.sources.opening import Watchable, open_source
from whose.adapters.sources.source import Source

__all__ = ["Frame", "Gap", "Source", "Watchable", "open_source", "safe_name", "together"]
