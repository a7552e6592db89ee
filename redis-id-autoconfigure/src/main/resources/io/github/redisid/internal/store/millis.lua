-- A counter that is the last millisecond, which never goes back. Its detail is a sequence.
local SEQUENCES = 100000
if detail >= SEQUENCES then
  return { status = 'CORRUPT', corruption = { field = detailField, value = whole(detail) } }
end
local sequence, least, issuedInRun = detail, now, counter > floor or writtenAt >= run

-- The clock line is Redis's time, and the margin is ten seconds.
local width, size, rate, margin, line = digits, math.huge, 1, 10000, now

-- The sequence runs on across milliseconds, which spreads id % n at any rate.
local function take()
  counter = math.max(counter, now) + math.floor((sequence + count) / SEQUENCES)
  sequence = (sequence + count) % SEQUENCES
  redis.call('HSET', KEYS[1], field, whole(counter), detailField, whole(sequence))
  return true
end
