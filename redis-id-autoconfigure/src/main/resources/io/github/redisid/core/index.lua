-- Returns the index's version and, unless that is ARGV[1], all of its values.

local version = redis.call('HGET', KEYS[1], 'version') or ''
local values = version == ARGV[1] and {} or redis.call('HVALS', KEYS[1])
table.insert(values, 1, version)
return values
