-- What a script knows of the server that runs it. Some servers refuse TIME or INFO inside a script.

-- Lua would write large numbers with an exponent, and HINCRBY would refuse them.
local function whole(number)
  return string.format('%.0f', number)
end

-- Epoch milliseconds and the microseconds of that second, or nothing.
local function serverTime()
  local time = redis.pcall('TIME')
  if not time.err then
    return time[1] * 1000 + math.floor(time[2] / 1000), time[2]
  end
end

-- Returns the replication ID or else, as the second value, a name for the process: the address of a Lua table,
-- which stays the same until a restart or SCRIPT FLUSH. It is hashed so that no address leaves the script.
local function identifyServer(trustProcess)
  local info = redis.pcall('INFO', 'replication')
  local at = type(info) == 'string' and string.find(info, 'master_replid:', 1, true)
  local replid = at and string.sub(info, at + 14, at + 53)
  if replid and replid ~= '0000000000000000000000000000000000000000' then
    return replid
  end
  return nil, trustProcess and redis.sha1hex(tostring(redis) .. tostring(redis.call))
end
