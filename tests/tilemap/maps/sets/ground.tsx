<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="ground" tilewidth="16" tileheight="16" spacing="2" margin="1" tilecount="8" columns="4">
 <image source="../art/ground.png" width="72" height="36"/>
 <tile id="0" type="Brick">
  <properties>
   <property name="Grip" type="float" value="0.5"/>
   <property name="Hardness" type="int" value="3"/>
   <property name="Note">two
lines, é</property>
   <property name="Solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="1">
  <objectgroup draworder="index">
   <object id="1" x="0.2" y="16">
    <polygon points="0,0 15.9,0 15.7,-16.1"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="2">
  <properties>
   <property name="OneWay" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="4">
  <animation>
   <frame tileid="4" duration="100"/>
   <frame tileid="5" duration="300"/>
  </animation>
 </tile>
 <tile id="6">
  <objectgroup draworder="index">
   <object id="1" x="0" y="8" width="16" height="8"/>
  </objectgroup>
 </tile>
 <tile id="7">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="16" height="16"/>
  </objectgroup>
 </tile>
</tileset>
