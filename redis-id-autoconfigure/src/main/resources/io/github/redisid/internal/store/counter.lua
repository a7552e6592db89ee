-- Reads one counter from its table's hash. The counter type's file follows, and then the strategy's.
-- A run is an unbroken stretch of counting. It is named by the time it began, and lies above its floor.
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

-- A restart names its generation, so that it does nothing when it is sent again.
if restartAt > generation then
  counter, floor, generation, run = skipTo, skipTo, restartAt, math.max(restartAt, run + 1, writtenAt + 1)
  redis.call('HSET', KEYS[1],
    field, whole(counter), floorField, whole(floor), runField, whole(run), generationField, whole(generation))
end

-- What an instance remembers of an earlier generation is void, and so is what Redis kept of one.
if highGeneration < generation then
  high, highSequence, highFloor, highRun = 0, 0, 0, 0
elseif highGeneration > generation then
  generation = highGeneration
  if run < generation or counter == floor then
    counter, floor, run, stamp = 0, 0, 0, 'lost'
    redis.call('HSET', KEYS[1], field, '0', floorField, '0', stampField, stamp)
  end
  redis.call('HSET', KEYS[1], generationField, whole(generation))
end
