<?xml version="1.0" encoding="UTF-8"?>
<!-- For a program that publishes raw pictures over Fast DDS, whose usual 512 kB of shared memory hold less than one. -->
<profiles xmlns="http://www.eprosima.com">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>roomy_memory</transport_id>
      <type>SHM</type>
      <segment_size>33554432</segment_size>
    </transport_descriptor>
    <transport_descriptor>
      <transport_id>network</transport_id>
      <type>UDPv4</type>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="large_pictures" is_default_profile="true">
    <rtps>
      <userTransports>
        <transport_id>roomy_memory</transport_id>
        <transport_id>network</transport_id>
      </userTransports>
      <useBuiltinTransports>false</useBuiltinTransports>
    </rtps>
  </participant>
</profiles>
