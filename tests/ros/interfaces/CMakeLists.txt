# Generates the message package in the folder that -DPACKAGE names.
cmake_minimum_required(VERSION 3.20)
project(${PACKAGE})

find_package(ament_cmake REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(service_msgs REQUIRED)
find_package(rosidl_core_generators REQUIRED)

set(folder ${CMAKE_CURRENT_SOURCE_DIR}/${PACKAGE})
file(GLOB definitions RELATIVE ${folder} ${folder}/*/*)
list(TRANSFORM definitions PREPEND ${folder}:)
configure_file(package.xml.in package.xml)
ament_package_xml(DIRECTORY ${CMAKE_BINARY_DIR})
rosidl_generate_interfaces(${PACKAGE} ${definitions} DEPENDENCIES geometry_msgs std_msgs)
