-- Redis's time in epoch seconds, or the caller's where TIME is refused. KEYS[1] only picks the node.

local time = redis.pcall('TIME')
return { tonumber(time.err and ARGV[1] or time[1]) }
