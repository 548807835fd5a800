<launch>
  <arg name="whose" default="whose" description="The program, if it is not on the PATH."/>
  <arg name="db" default="$(env WHOSE_DB '')" description="The home's folder, or a service's address."/>
  <arg name="image" default="whose/image" description="The camera's pictures. It may end in /compressed."/>
  <arg name="depth" default="whose/depth" description="Their depth. It may end in /compressedDepth."/>
  <arg name="heard" default="whose/heard" description="Text from speech recognition."/>
  <arg name="say" default="whose/say" description="Text for speech synthesis."/>
  <arg name="map_frame" default="map"/>
  <arg name="plansys2" default="false" description="Whether to hand each problem to PlanSys2."/>
  <arg name="use_sim_time" default="false"/>

  <node exec="$(var whose)" args="ros" name="whose" output="screen">
    <env name="WHOSE_DB" value="$(var db)"/>
    <remap from="whose/image" to="$(var image)"/>
    <remap from="whose/depth" to="$(var depth)"/>
    <remap from="whose/heard" to="$(var heard)"/>
    <remap from="whose/say" to="$(var say)"/>
    <param name="map_frame" value="$(var map_frame)"/>
    <param name="plansys2" value="$(var plansys2)"/>
    <param name="use_sim_time" value="$(var use_sim_time)"/>
  </node>
</launch>
