"""From ROS's serialised messages to frames, alike for a bag and for a running robot. None of it needs ROS."""
