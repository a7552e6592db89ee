-- First half of the script that reserves numbers; daily.lua or millis.lua follows it.
-- It reads the table's hash and decides whether Redis may have forgotten numbers of the counter.
--
-- The caller sends facts and never an order to jump, so running a command twice costs a gap at most.

local field, detailField = ARGV[1], ARGV[2] -- the counter, and its digits (daily) or sequence (millis)
local count, skipTo = tonumber(ARGV[3]), tonumber(ARGV[4])
local opens, now = tonumber(ARGV[5]), tonumber(ARGV[6])
local recovering, seen, reconnected = ARGV[7] == '1', ARGV[8] == '1', ARGV[9] == '1'
local high, highSequence = tonumber(ARGV[10]), tonumber(ARGV[11]) -- the most that the caller has seen
local highRun, lastReply = tonumber(ARGV[12]), tonumber(ARGV[13])

-- A run is an unbroken stretch of counting. It is named by the time it began, and lies above its floor.
local stampField, floorField, runField = field .. ':stamp', field .. ':floor', field .. ':run'
local fields = { field, detailField, floorField, runField, 'lost-at', 'written-at', 'cutoff', stampField, 'server' }
local stored = redis.call('HMGET', KEYS[1], unpack(fields))
local stamp, storedServer = stored[8], stored[9]
for i = 1, 7 do
  local text = stored[i]
  if not text or text == '0' then
    stored[i] = 0
  elseif #text <= 15 and string.find(text, '^[1-9]%d*$') then
    stored[i] = tonumber(text)
  else
    return { 'CORRUPT', fields[i], string.sub(text, 1, 100) }
  end
end
local counter, detail, floor, run, lostAt, writtenAt, cutoff = unpack(stored, 1, 7)

-- A newcomer's heartbeat must not create the hash: that would hide a flush from those who know better.
local taking = count > 0 or skipTo > 0
if not (taking or storedServer or seen) then
  return { 'UNKNOWN' }
end

-- Some servers refuse TIME or INFO inside a script.
local time = redis.pcall('TIME')
if not time.err then
  now = time[1] * 1000 + math.floor(time[2] / 1000)
end
local replid
if recovering then
  local info = redis.pcall('INFO', 'replication')
  local at = type(info) == 'string' and string.find(info, 'master_replid:', 1, true)
  replid = at and string.sub(info, at + 14, at + 53)
end

local changes = {}
local function set(name, value)
  changes[#changes + 1] = name
  changes[#changes + 1] = type(value) == 'number' and string.format('%.0f', value) or value
end

local server, cause, repeatedAbove
if recovering then
  -- Without a replid a broken connection stands in for it, unless a loss has been noted since.
  server = replid or storedServer
  local suspected = not replid and reconnected and lostAt <= lastReply
  if not server or suspected then
    server = redis.sha1hex((server or '') .. string.format('%.0f', now))
  end

  local loss
  if server ~= storedServer then
    set('server', server)
    loss = (storedServer and (replid and 'OTHER_SERVER' or 'RECONNECTED')) or (seen and 'HASH_GONE')
  end
  if loss then
    lostAt = math.max(now, lastReply + 1)
    set('lost-at', lostAt)
  end

  local behind = counter < high or (counter == high and detail < highSequence)
  local restarted = run > highRun and floor < high
  if restarted then
    cause = 'RESTARTED'
  elseif (stamp and stamp ~= server) or (not stamp and (loss or lostAt > opens)) then
    cause = loss or 'EARLIER_LOSS'
  elseif behind then
    cause = loss or 'BEHIND'
  end

  -- Too late: someone who knew less may have counted on from the old value.
  local countedOn = not stamp or stamp == replid or (not replid and writtenAt > lastReply)
  if restarted or (behind and countedOn) then
    repeatedAbove = floor
  end
  if not replid and count > 0 then
    writtenAt = math.max(now, writtenAt)
    set('written-at', writtenAt)
  end
end

-- Jumps start from the clock line, so that a later recovery from the same snapshot lands higher.
local function landing(line, margin)
  local steps = math.ceil((math.max(counter, high) + margin - line) / margin)
  return line + math.max(steps, 1) * margin
end

-- Writes all changes in one command, because a script that fails halfway is not rolled back.
local function save(start)
  local newFloor = math.max(floor, skipTo)
  if cause or (recovering and taking and not stamp) then
    newFloor, run = start, math.max(now, run + 1, highRun + 1)
    set(stampField, server)
    set(runField, run)
  end
  if newFloor ~= floor then
    floor = newFloor
    set(floorField, floor)
  end
  if #changes > 0 then
    redis.call('HSET', KEYS[1], unpack(changes))
  end
end

local function reply(status, last, sequence)
  local at = math.max(now, lostAt, writtenAt)
  return { status, last, sequence, floor, run, at, replid and 1 or 0, cause, cause and counter, repeatedAbove }
end
