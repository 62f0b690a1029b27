-- The names of each sheet's cells, in reading order. Written by docs/art/draw.py.

return {
  sprites = [[
    hero1 hero2 heroStep1 heroStep2 heroHit heroFall heroDead merchant1 merchant2 elder1 elder2 slime1 slime2
    slimeDead slimeHit slimeFall chest chestOpen mimicPeek mimic1 mimic2 mimicAttack mimicDead mimicHit mimicFall
    fly1 fly2 flyDead flyHit flyFall ghost1 ghost2 ghostDead ghostHit ghostFall toothhead1 toothhead2 toothheadDead
    toothheadHit toothheadFall bat1 bat2 batDead batHit batFall hornet1 hornet2 hornetDead hornetHit hornetFall
    serpent1 serpent2 serpentDead serpentHit serpentFall widow1 widow2 widowDead widowHit widowFall frog1 frog2
    frogDead frogHit frogFall biter1 biter2 biterDead biterHit biterFall gold1 gold2 key note potion torch powder
    scroll torchOut antidote blink sword mail boots heart pot potBroken skull star leverOff leverOn ember1 ember2
    pedestal sconce flame1 flame2 flame3 flame4 shadow cursor keyIcon grave alert afraid slash1 slash2 padlock
    stairs spikesUp spikesDown spikePlate vent1 vent2 jaws jawsShut puddle1 puddle2
  ]],
  giants = [[
    cloud1 cloud2 cloud3 cloudHit cloudFall cloudDead sconceHalo
  ]],
  tiles = [[
    floor1 floor2 floor3 floor4 floor5 floor6 cobbles1 cobbles2 shade bones rubble grass mushrooms crystals candles
    banner chains vines niche crack rug door doorOpen doorSide doorSideOpen
  ]],
}
