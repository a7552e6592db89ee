-- The usual request. Every check here is one under which jump.lua or block.lua would do nothing but take the numbers.
local replid, process = identifyServer(true)
local ledger, stored = lowWater >= 0, nil
if ledger then
  stored = redis.call('HMGET', KEYS[1],
    field, field .. ':floor', field .. ':generation', field .. (replid and ':server' or ':process'), field .. ':limit')
  capacity = math.min(capacity, (tonumber(stored[5]) or 0) - lowWater)
else
  stored = redis.call('HMGET', KEYS[1],
    field, field .. ':floor', field .. ':run', replid and 'server' or 'process', 'server', field .. ':stamp', 'held', 'written-at')
  if stored[5] ~= stored[6] or stored[7] then
    return {}
  end
end
local counter = tonumber(stored[1])
if not counter or counter < high or counter + count > capacity
  or (tonumber(stored[2]) or 0) ~= floor or stored[3] ~= version or stored[4] ~= (replid or process) then
  return {}
end

counter = redis.call('HINCRBY', KEYS[1], field, count)
if ledger then
  return { counter = counter, timeOrLimit = stored[5] + 0 }
end
local writtenAt, now = tonumber(stored[8]) or 0, serverTime()
if now and writtenAt < now then
  writtenAt = now
  redis.call('HSET', KEYS[1], 'written-at', whole(now))
end
return { counter = counter, timeOrLimit = writtenAt }
