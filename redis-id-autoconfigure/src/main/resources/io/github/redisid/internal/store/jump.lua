-- The strategy that notices when Redis may have forgotten numbers, and moves the counter past them.

-- A newcomer's heartbeat must not create the hash: that would hide a flush from those who know better.
if not (taking or storedServer or used or (lastLook and hostHigh >= 0)) then
  return { status = 'UNKNOWN' }
end
taking = taking or lastLook

-- Step 1: has the hash lost writes?
local replid, process = identifyServer(trustProcess)
local server, loss, suspected = replid or storedServer, nil, false
if storedServer then
  loss = (replid and replid ~= storedServer and 'OTHER_SERVER') or (process and process ~= storedProcess and 'OTHER_PROCESS')
elseif used then
  loss = 'HASH_GONE'
elseif redis.call('HLEN', KEYS[1]) == 0 then
  -- A hash that another program has filled is continued. Only one that is missing is in doubt.
  loss = hostHigh >= 0 and 'OTHER_REDIS'
  suspected, lostAt = true, suspectSince
else
  local ledgersStamp = redis.call('HGET', KEYS[1], field .. (replid and ':server' or ':process'))
  loss = ledgersStamp and ledgersStamp ~= (replid or process or '') and 'OTHER_SERVER'
end
if not replid and (loss or not server) then
  server = redis.sha1hex((server or '') .. (process or '') .. whole(now))
end

-- Step 2: has this counter? Each has its own stamp, so that one day's recovery cannot hide the loss from another.
local stale = stamp ~= server
if not stamp then
  stale = (taking or high > 0) and (loss or (lostAt > opens and restartAt == 0))
end
-- The table has moved here today, and a further host knows more of its past.
if not loss and storedServer and hostHigh > counter and lostAt > opens then
  loss, stale = 'OTHER_REDIS', true
end
local behind = counter < high or (counter == high and sequence < highSequence)
-- Someone who knew less has begun a run below numbers that the caller has seen.
local undercut = run > highRun and floor < high + math.min(highSequence, 1)
local countedOn = (not stamp and counter > 0) or (stamp == server and writtenAt > highSeenAt)
local late = (undercut and issuedInRun) or (behind and not undercut and countedOn)
if late or (behind and not (stale or undercut) and (stamp or lostAt <= highSeenAt)) then
  loss = loss or 'BEHIND'
end
local cause = (stale or behind or late) and (loss or (suspected and 'SUSPECTED') or (undercut and not stale and 'REPORTED') or 'EARLIER_LOSS')

-- Step 3: where is it safe? Whoever remembers nothing lands on the ceiling. A table that stayed below it lands
-- there too and no higher, or a later jump by such an instance would go backwards.
local ceiling = line + margin
local function safeAbove(value, runFloor, runStart)
  if value < (runFloor > 0 and ceiling or line) then
    return ceiling
  end
  -- The margin serves only instances that are gone. It follows the use, and never takes much of what is left.
  local use = math.max(value - runFloor, rate * (now - runStart))
  return math.max(ceiling, value + math.max(1, math.floor(math.min(use, margin, (size - value) / 64))))
end

local jump, start = nil, math.max(counter, skipTo, least)
if cause then
  jump = { cause = cause, from = counter, server = replid or process, late = late, lateAbove = floor <= counter and floor }
  start = math.max(start, safeAbove(high, highFloor, highRun))
  if cause ~= 'REPORTED' then
    start = math.max(start, safeAbove(counter, floor, run), safeAbove(loss == 'OTHER_REDIS' and hostHigh or 0, 0, 0))
  end
end

-- Step 4: write. A script that fails halfway is not rolled back, so each command leaves a safe state.
if loss or not storedServer then
  if loss then
    lostAt = math.max(now, lostAt + 1, highSeenAt + 1, waitedFor + 1)
    -- Nobody can report on another Redis, and all have already reported to a server that has settled.
    local reported = loss == 'OTHER_REDIS' or (server ~= storedServer and storedServer and settledServer == (replid or process))
    held = held or (waitMillis > 0 and not reported)
  end
  if held then
    redis.call('HSET', KEYS[1], 'held', '1')
  end
  if lostAt > 0 then
    redis.call('HSET', KEYS[1], 'lost-at', whole(lostAt))
  end
  redis.call('HSET', KEYS[1], 'server', server)
  if process then
    redis.call('HSET', KEYS[1], 'process', process)
  end
end
if cause or (taking and not stamp) then
  if cause ~= 'REPORTED' then
    run = math.max(now, run + 1, highRun + 1, writtenAt + 1)
  end
  counter, floor = start, start
  redis.call('HSET', KEYS[1], field, whole(counter), floorField, whole(floor), runField, whole(run), stampField, server)
  redis.call('HDEL', KEYS[1], 'keep-from')
elseif skipTo > floor then
  counter, floor = start, skipTo
  redis.call('HSET', KEYS[1], field, whole(counter), floorField, whole(floor))
end

-- Step 5: after a loss, hand out nothing until every running instance has had time to report.
if held and (waitedFor == lostAt or (hasTime and now >= lostAt + waitMillis)) then
  held = false
  redis.call('HDEL', KEYS[1], 'held')
end
local status = 'OK'
if held and count > 0 then
  status = 'HELD'
elseif (taking or cause) and not take() then
  status = 'TOO_FEW_LEFT'
elseif count > 0 and writtenAt < math.max(now, run) then
  writtenAt = math.max(now, run)
  redis.call('HSET', KEYS[1], 'written-at', whole(writtenAt))
end
-- Without TIME, the next jump may be timed by an instance whose clock is twenty minutes slower.
local covered = now >= opens and math.floor(ceiling - (hasTime and 0 or rate * 1200000))
return {
  status = status, counter = counter, sequence = sequence, floor = floor, run = run, generation = generation,
  time = math.max(now, writtenAt), hasTime = hasTime, covered = covered, digits = width, heldSince = held and lostAt, jump = jump,
}
