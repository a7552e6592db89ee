-- Removes the days before ARGV[1] from one table's hash, and returns how many.
-- A key that is not a table is left alone.

local MOST_FIELDS = 100000
local DETAILS = { [''] = true, [':stamp'] = true, [':digits'] = true, [':floor'] = true, [':run'] = true }
local cutoff = ARGV[1]

if redis.call('TYPE', KEYS[1]).ok ~= 'hash' or redis.call('HLEN', KEYS[1]) > MOST_FIELDS then
  return { 0 }
end

local old, days, isTable = {}, 0, false
for _, name in ipairs(redis.call('HKEYS', KEYS[1])) do
  local day, month, dayOfMonth, detail = string.match(name, '^([12]%d%d%d(%d%d)(%d%d))(.*)$')
  if day and DETAILS[detail] and month >= '01' and month <= '12' and dayOfMonth >= '01' and dayOfMonth <= '31' then
    isTable = true
    if day < cutoff then
      old[#old + 1] = name
      days = days + (detail == '' and 1 or 0)
    end
  end
end

-- The cutoff rises first, so that a slow clock can never start a pruned day again.
if isTable and (tonumber(redis.call('HGET', KEYS[1], 'cutoff')) or 0) < tonumber(cutoff) then
  redis.call('HSET', KEYS[1], 'cutoff', cutoff)
end
for _, name in ipairs(old) do
  redis.call('HDEL', KEYS[1], name)
end
return { days }
