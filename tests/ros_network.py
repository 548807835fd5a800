"""Whether ROS may be started here."""

import os
import socket


def is_isolated():
    """As by tests/ros/isolated."""
    is_local = os.environ.get("ROS_AUTOMATIC_DISCOVERY_RANGE") == "LOCALHOST"
    return is_local and [name for _, name in socket.if_nameindex()] == ["lo"]
