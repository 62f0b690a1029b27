-- A module for the specs to load. They pass under busted itself too.

return { count = 0 }
