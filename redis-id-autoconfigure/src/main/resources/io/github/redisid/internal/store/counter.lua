-- Reads one counter from its table's hash. The counter type's file follows, and then the strategy's.
-- A run is an unbroken stretch of counting. It is named by the time it began, and lies above its floor.
local time = serverTime()
local now, hasTime = time or now, time ~= nil
local floorField, runField, stampField = field .. ':floor', field .. ':run', field .. ':stamp'
local generationField = field .. ':restarted-at'
local stored = redis.call('HMGET', KEYS[1],
  field, detailField, floorField, runField, 'lost-at', 'written-at', 'cutoff', stampField, 'server', 'process', 'held',
  generationField)
for i = 1, 7 do
  local text = stored[i]
  if not text or text == '0' then
    stored[i] = 0
  elseif #text <= 15 and string.find(text, '^[1-9]%d*$') then
    stored[i] = text + 0
  else
    local names = { field, detailField, floorField, runField, 'lost-at', 'written-at', 'cutoff' }
    return { status = 'CORRUPT', corruption = { field = names[i], value = string.sub(text, 1, 100) } }
  end
end
local counter, detail, floor, run = stored[1], stored[2], stored[3], stored[4]
local lostAt, writtenAt, cutoff = stored[5], stored[6], stored[7]
local stamp, storedServer, storedProcess, held = stored[8], stored[9], stored[10], stored[11]
if cutoff > 0 and (tonumber(field) or cutoff) < cutoff then
  return { status = 'PRUNED' }
end
local generation = tonumber(stored[12]) or 0
local taking = count > 0 or skipTo > 0 or restartAt > 0

-- A generation is the time of the last restart by hand. The request names the next, so it does nothing when sent again.
if restartAt > generation then
  generation = math.max(now, restartAt, run + 1, writtenAt + 1)
  counter, floor, run = skipTo, skipTo, generation
  redis.call('HSET', KEYS[1],
    field, whole(counter), floorField, whole(floor), runField, whole(run), generationField, whole(generation))
elseif highGeneration > generation then
  generation = highGeneration
  if run > 0 and run < generation then
    counter, floor, stamp = 0, 0, 'void'
    redis.call('HSET', KEYS[1], field, '0', floorField, '0', stampField, stamp)
  end
  redis.call('HSET', KEYS[1], generationField, whole(generation))
end
-- A run that began before the restart is void, in Redis as above and in the caller's memory. Any later run counts.
if highRun < generation then
  high, highSequence, highFloor, highRun = 0, 0, 0, 0
end

