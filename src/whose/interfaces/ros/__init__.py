"""The ROS 2 node. Only `command` can be imported without ROS."""
