<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="props" tilewidth="12" tileheight="14" tilecount="2" columns="0">
 <tileoffset x="-2" y="1"/>
 <tile id="0"><image width="6" height="14" source="tree.png"/></tile>
 <tile id="4"><image width="12" height="10" source="hut.png"/></tile>
</tileset>
