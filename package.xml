<?xml version="1.0" encoding="UTF-8" standalone="no" ?>
<package format="1" xmlns="https://wiki.freecad.org/Package_Metadata">
  <name>ShipGen</name>
  <description>Design fair, low-drag ship hulls to a brief, as parametric solids with live hydrostatics and resistance.</description>
  <version>0.2.0</version>
  <date>2027-01-02</date>
  <maintainer email="">The ShipGen developers</maintainer>
  <license file="LICENSE">MIT</license>
  <icon>freecad_workbench/freecad/shipgen/gui/icons/ShipGen.svg</icon>
  <freecadmin>1.0.0</freecadmin>
  <content>
    <workbench>
      <classname>ShipGenWorkbench</classname>
      <subdirectory>freecad_workbench</subdirectory>
    </workbench>
  </content>
</package>
