-- The counter type that sequence.lua moves.
if detail >= SEQUENCES then
  return { status = 'CORRUPT', corruption = { field = detailField, value = whole(detail) } }
end
local sequence, least, issuedInRun = detail, now, counter > floor or writtenAt >= run

-- The clock line is Redis's time, and the margin is ten seconds.
local width, size, rate, margin, line = digits, math.huge, 1, 10000, now

local function take()
  counter, sequence = advance(counter, sequence + count, now)
  return true
end

