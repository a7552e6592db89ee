-- Lua would write large numbers with an exponent, and HINCRBY would refuse them.
local function whole(number)
  return string.format('%.0f', number)
end

-- Epoch milliseconds and the microseconds of that second, or nothing on a server that refuses TIME inside a script.
local function serverTime()
  local time = redis.pcall('TIME')
  if not time.err then
    return time[1] * 1000 + math.floor(time[2] / 1000), time[2]
  end
end

