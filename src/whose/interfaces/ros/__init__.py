"""The ROS 2 node. It needs ROS to be imported."""
