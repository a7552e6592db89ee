-- A counter that counts up from 0, moved by HINCRBY. Its detail is the number of digits by which its jumps are sized.
local sequence, least, issuedInRun = 0, 0, counter > floor

-- The fewest digits in use that still have room, so that instances with more digits leave the others their numbers.
local width, known = math.min(digits, detail > 0 and detail or digits, highDigits > 0 and highDigits or digits), math.max(counter, high)
while known >= 10 ^ width or (width < math.max(digits, detail) and known >= 0.99 * 10 ^ width) do
  width = width + 1
end

-- The clock line rises by half of the day's numbers in 24 hours. The margin is 1% of them.
local size = 10 ^ width
local rate, margin = size / 2 / 86400000, math.floor(size / 100)
local line = math.floor(math.min(math.max(now - opens, 0), 90000000) * size / 2 / 86400000)

-- All or nothing, so that a batch that is too large does not use up the period.
local function take()
  if width ~= detail then
    redis.call('HSET', KEYS[1], detailField, whole(width))
  end
  if counter + count >= 10 ^ digits then
    return count == 0
  end
  if count > 0 then
    counter = redis.call('HINCRBY', KEYS[1], field, whole(count))
  end
  return true
end
