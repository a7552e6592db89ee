-- Second half of the script for the millis layout: the counter is the last millisecond, which never goes back.
-- Lua's numbers are too small for a whole ID, so Java joins millisecond and sequence.

local SEQUENCES, MARGIN = 100000, 10000

if detail >= SEQUENCES then
  return { 'CORRUPT', detailField, string.format('%.0f', detail) }
end
if not (taking or cause) then
  save(counter)
  return reply('RESERVED', counter, detail)
end

local start = math.max(counter, now, skipTo)
if cause then
  start = math.max(start, landing(now, MARGIN))
end

-- The sequence runs on across milliseconds, which spreads id % n at any rate.
local millisecond = start + math.floor((detail + count) / SEQUENCES)
local sequence = (detail + count) % SEQUENCES
set(field, millisecond)
set(detailField, sequence)
save(start)
return reply('RESERVED', millisecond, sequence)
