<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="dungeon" tilewidth="16" tileheight="16" tilecount="5" columns="0">
 <tile id="0" type="ground"/>
 <tile id="1" type="rock">
  <objectgroup>
   <object id="1" x="0" y="0" width="16" height="16"/>
  </objectgroup>
 </tile>
 <tile id="2" type="rock">
  <properties>
   <property name="cracked" type="bool" value="true"/>
  </properties>
  <objectgroup>
   <object id="1" x="0" y="0" width="16" height="16"/>
  </objectgroup>
 </tile>
 <tile id="3" type="water">
  <properties>
   <property name="depth" type="int" value="3"/>
  </properties>
 </tile>
 <tile id="4" type="Key"/>
</tileset>
