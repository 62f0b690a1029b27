---@meta
-- # Codea's device and older names

---The old name of `viewer.close`.
function close() end

---The old name of `viewer.restart`.
function restart() end

---The old name of `viewer.alert`.
---@param message any
---@param title? any
function alert(message, title) end

---The old way to set and get `viewer.mode`.
---@param mode? integer
---@return integer
function displayMode(mode) end

---Gives `RETAINED`, since the picture is always kept from one frame to the next.
---@param mode? integer
---@return integer
function backingMode(mode) end

---A window has one orientation, so this only warns if the game needs an upright one and has a wide one.
---@param ... integer
function supportedOrientations(...) end

---`LANDSCAPE_LEFT`, or `PORTRAIT` if the game is taller than it is wide.
---@type integer
CurrentOrientation = 2

---The size classes and safe area of a full iPad screen.
---@type table
layout = nil

---A device lying at rest on its back: `vec3(0, 0, -1)`.
---@type vec3
Gravity = nil

---Always zero.
---@type vec3
UserAcceleration = nil

---Always zero.
---@type vec3
RotationRate = nil

---Values of `viewer.mode`.
STANDARD = 0
FULLSCREEN = 1
FULLSCREEN_NO_BUTTONS = 2
OVERLAY = 3

---Orientations.
PORTRAIT = 0
PORTRAIT_UPSIDE_DOWN = 1
LANDSCAPE_LEFT = 2
LANDSCAPE_RIGHT = 3
PORTRAIT_ANY = 4
LANDSCAPE_ANY = 5
ANY = 6

---The one backing mode.
RETAINED = 1

-- Names that only a Codea project has, and that it may be using for itself.
-- ADD @added
-- SUBTRACT @added
-- REVERSE_SUBTRACT @added
-- MIN @added
-- MAX @added
-- LEGACY @added
-- MODERN @added
-- MODELS @added
-- startRecording @added
-- stopRecording @added
-- isRecording @added
-- rsqrt @added

-- The parts of Codea that Sconce does not have.
-- craft @unsupported craft
-- http @unsupported http
-- objc @unsupported objc
-- perspective @unsupported 3D drawing (perspective)
-- camera @unsupported-in-codea 3D drawing (camera)
-- quat @unsupported-in-codea 3D (quat)
-- bounds @unsupported-in-codea 3D (bounds)
-- speech @unsupported-in-codea speech
-- location @unsupported-in-codea location
-- mic @unsupported-in-codea the microphone (mic)
-- cameraSource @unsupported-in-codea the device's camera (cameraSource)
