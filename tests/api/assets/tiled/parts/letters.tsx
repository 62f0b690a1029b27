<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="letters" tilewidth="8" tileheight="8" spacing="2" margin="1" tilecount="6" columns="3">
 <image source="letters.png" trans="ff00ff" width="30" height="20"/>
 <tile id="0" type="wall">
  <properties>
   <property name="solid" type="bool" value="true"/>
   <property name="sound" value="thud"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="1" y="2" width="4" height="5"/>
  </objectgroup>
 </tile>
 <tile id="1">
  <properties>
   <property name="cost" type="float" value="2.5"/>
  </properties>
 </tile>
 <tile id="2">
  <properties>
   <property name="solid" value="top"/>
  </properties>
 </tile>
 <tile id="3">
  <animation>
   <frame tileid="3" duration="100"/>
   <frame tileid="4" duration="200"/>
  </animation>
 </tile>
</tileset>
