-- For MAME: holds each button in turn, and prints the ROM's log, each note that sounds, and how
-- much of the screen is lit.
-- luacheck: read globals manager emu, globals log_tap sound_tap
local buttons = {"P1 Up", "P1 Down", "P1 Left", "P1 Right", "P1 B", "P1 C", "P1 A"}
local START_AT, FIRST_AT, HOLD = 100, 260, 20

local fields = {}
for _, port in pairs(manager.machine.ioport.ports) do
  for name, field in pairs(port.fields) do
    if port.tag:find("ctrl1") or not fields[name] then
      fields[name] = field
    end
  end
end

local memory = manager.machine.devices[":maincpu"].spaces["program"]
local line, steps = "", 0

-- The taps are global, or they would be collected.
log_tap = memory:install_write_tap(0xC00004, 0xC00005, "log", function(_, word)
  if word == 0x9F40 then
    steps = steps + 1
  elseif word == 0x9E00 then
    print("KDEBUG MESSAGE: " .. line)
    line = ""
  elseif word >> 8 == 0x9E then
    line = line .. string.char(word & 0xFF)
  end
end)

sound_tap = memory:install_write_tap(0xC00010, 0xC00011, "psg", function(_, byte)
  if byte & 0x90 == 0x90 and byte & 15 ~= 15 then
    print("KDEBUG MESSAGE: channel=" .. (byte >> 5 & 3))
  end
end)

local function percent_lit()
  local screen, lit = manager.machine.screens:at(1), 0
  for i = 0, 99 do
    lit = lit + (screen:pixel(i % 10 * 32 + 16, i // 10 * 22 + 10) & 0xFFFFFF ~= 0 and 1 or 0)
  end
  return lit
end

emu.register_frame_done(function()
  if steps == FIRST_AT then
    print("KDEBUG MESSAGE: lit=" .. percent_lit())
  end
  fields["P1 Start"]:set_value(steps >= START_AT and steps < START_AT + HOLD and 1 or 0)
  for i, name in ipairs(buttons) do
    fields[name]:set_value((steps - FIRST_AT) // HOLD + 1 == i and 1 or 0)
  end
end)
