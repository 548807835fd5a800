<?xml version="1.0"?>
<package format="3">
  <name>whose_ros</name>
  <version>0.1.0</version>
  <description>Launches whose, a knowledge base that learns who owns what by watching. Install that with pip.</description>
  <maintainer email="nobody@example.org">whose</maintainer>
  <license>Unspecified</license>

  <buildtool_depend>ament_cmake</buildtool_depend>

  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>launch_xml</exec_depend>
  <exec_depend>nav_msgs</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
