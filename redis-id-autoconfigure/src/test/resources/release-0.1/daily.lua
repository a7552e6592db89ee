-- Second half of the script for the daily layout: one counter per day, moved by HINCRBY.

local HOUR = 3600000
local digits = tonumber(ARGV[14])

if tonumber(field) < cutoff then
  return { 'PRUNED' }
end

-- Jumps use the most digits of any instance that day, so that digits can be raised in a rolling deploy.
local width = math.max(detail, digits)
if width > detail and (taking or cause) then
  set(detailField, width)
end

local start = math.max(counter, skipTo)
if cause then
  local size = 10 ^ width
  local elapsed = math.min(math.max(now - opens, 0), 25 * HOUR)
  start = math.max(start, landing(math.floor(elapsed * size / 2 / (24 * HOUR)), size / 100))
end
if start ~= counter then
  set(field, start)
end
save(start)

if count == 0 then
  return reply('RESERVED', start, 0)
end
-- All or nothing, so that a batch that is too large does not use up the day.
if start + count >= 10 ^ digits then
  return reply('TOO_FEW_LEFT', start, 0)
end
return reply('RESERVED', redis.call('HINCRBY', KEYS[1], field, ARGV[3]), 0)
