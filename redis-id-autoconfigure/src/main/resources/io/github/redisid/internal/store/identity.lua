-- Returns the replication ID or else, as the second value, a name for the process: the address of a Lua table,
-- which stays the same until a restart or SCRIPT FLUSH. It is hashed so that no address leaves the script.
-- Some servers refuse INFO inside a script.
local function identifyServer(trustProcess)
  local info = redis.pcall('INFO', 'replication')
  local at = type(info) == 'string' and string.find(info, 'master_replid:', 1, true)
  local replid = at and string.sub(info, at + 14, at + 53)
  if replid and replid ~= '0000000000000000000000000000000000000000' then
    return replid
  end
  return nil, trustProcess and redis.sha1hex(tostring(redis) .. tostring(redis.call))
end

