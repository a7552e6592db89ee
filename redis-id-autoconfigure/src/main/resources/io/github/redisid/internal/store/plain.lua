-- The strategy that notices no loss.
if skipTo > floor then
  counter, floor = math.max(counter, skipTo), skipTo
  redis.call('HSET', KEYS[1], field, whole(counter), floorField, whole(floor))
end
local enough = not taking or take()
return { status = enough and 'OK' or 'TOO_FEW_LEFT', counter = counter, sequence = sequence, floor = floor, time = now }
