"""What the robot knows, put into words."""
