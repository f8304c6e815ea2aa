<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="tiles" tilewidth="16" tileheight="16" tilecount="16" columns="8">
 <image source="tiles.png" width="128" height="32"/>
 <tile id="6" type="Ice"/>
 <tile id="7" type="Crumble"/>
 <tile id="8" type="Stairs"/>
 <tile id="9" type="Door"/>
 <tile id="10" type="Gate"/>
 <tile id="11" type="Lever"/>
 <tile id="12" type="Key"/>
 <tile id="13" type="Coin"/>
 <tile id="14" type="Hero"/>
 <tile id="15" type="Crown"/>
</tileset>
