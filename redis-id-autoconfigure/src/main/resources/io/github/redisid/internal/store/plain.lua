-- The strategy that notices no loss.
if skipTo > floor then
  counter, floor = math.max(counter, skipTo), skipTo
  redis.call('HSET', KEYS[1], field, whole(counter), floorField, whole(floor))
end
local enough = not taking or take()
if taking and keepFrom ~= '' then
  redis.call('HSET', KEYS[1], 'keep-from', keepFrom)
end
if taking and expiresIn > 0 then
  redis.call('PEXPIRE', KEYS[1], whole(expiresIn))
end
return {
  status = enough and 'OK' or 'TOO_FEW_LEFT', counter = counter, sequence = sequence, floor = floor,
  generation = generation, time = now,
}
