-- The index. A table's field is its name in upper case, so that the first spelling wins; the other fields are lower case.
local MOST_BUSY = 32
local time = serverTime()
local now, hasTime = time or now, time ~= nil
local stored = redis.call('HMGET', KEYS[1],
  'since', 'lost-at', 'alarms', 'server', 'process', 'busy', 'retired-before', 'version')
local since, lostAt, alarms = tonumber(stored[1]), tonumber(stored[2]) or 0, tonumber(stored[3]) or 0
local storedServer, storedProcess, busyTables = stored[4], stored[5], stored[6] or ''

-- A new index, or an index on another server, tells every running instance to report.
local replid, process = identifyServer(trustProcess)
local otherServer = since and ((replid and replid ~= storedServer) or (process and process ~= storedProcess))
if otherServer or not since then
  since = math.max(now, (since or 0) + 1, knownSince + 1)
  redis.call('HSET', KEYS[1], 'since', whole(since), replid and 'server' or 'process', replid or process or '')
end
if remembers and knownSince > 0 and knownSince ~= since and lostAt < since then
  lostAt = since
  redis.call('HSET', KEYS[1], 'lost-at', whole(lostAt))
end
local held = waitMillis > 0 and waitedFor ~= since and not (hasTime and now >= since + waitMillis)

if alarm then
  alarms = redis.call('HINCRBY', KEYS[1], 'alarms', 1)
end
if busy ~= '' then
  local newest = { busy }
  for other in string.gmatch(busyTables, '[^,]+') do
    if other ~= busy and #newest < MOST_BUSY then
      newest[#newest + 1] = other
    end
  end
  busyTables = table.concat(newest, ',')
  redis.call('HSET', KEYS[1], 'busy', busyTables)
end

local function isFull()
  local tables = redis.call('HLEN', KEYS[1])
  for _, value in ipairs(redis.call('HMGET', KEYS[1],
    'since', 'lost-at', 'alarms', 'server', 'process', 'busy', 'retired-before', 'version')) do
    tables = tables - (value and 1 or 0)
  end
  return tables >= limit
end

local standing, version = {}, stored[8] or ''
for field, name, shape, day, state in string.gmatch(entries, '(%S+) (%S+) ([^%s@]+)@?(%d*) (%a+)') do
  local entry = redis.call('HGET', KEYS[1], field) or ''
  local oldName, oldShape, oldDay, oldState = string.match(entry, '^(%S+) ([^%s@]+)@?(%d*) (%a+)$')
  local listed, admitted = day == '', false
  if state == 'look' then
    admitted = false
  elseif state == 'new' and oldState ~= 'used' and held then
    entry = ''
  elseif oldName then
    admitted = oldName == name or listed or state == 'used'
  else
    admitted = listed or state == 'used' or not isFull()
  end
  -- A table whose counters are divided differently would start again from 1. The part before the slash tells.
  local oldRule, rule = string.match(oldShape or '', '^(.*)/'), string.match(shape, '^(.*)/')
  if admitted and not (oldRule and rule and oldRule ~= rule) then
    day = (listed or not oldDay or oldDay < day) and day or oldDay
    state = oldState == 'used' and 'used' or state
    local wanted = (oldName or name) .. ' ' .. shape .. (listed and '' or '@' .. day) .. ' ' .. state
    if wanted ~= entry then
      -- Release 0.1 reads the index again when its version changes.
      entry, version = wanted, redis.sha1hex(version .. wanted)
      redis.call('HSET', KEYS[1], field, entry, 'version', version)
    end
  end
  standing[#standing + 1] = entry .. '\n'
end

local memory = inspect and redis.pcall('INFO', 'memory')
return {
  entries = table.concat(standing), since = since, held = held, lostAt = lostAt, alarms = alarms, busy = busyTables,
  retiredBefore = stored[7], server = replid or process, hasReplid = replid ~= nil,
  otherProcess = otherServer and storedProcess ~= false,
  evictionPolicy = type(memory) == 'string' and string.match(memory, 'maxmemory_policy:(%S+)'),
}
