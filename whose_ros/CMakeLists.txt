cmake_minimum_required(VERSION 3.8)
project(whose_ros NONE)

find_package(ament_cmake REQUIRED)
install(DIRECTORY config launch DESTINATION share/${PROJECT_NAME})
ament_package()
