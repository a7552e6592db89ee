-- Enters tables in the index, and returns the entry that now stands for each: empty where the index is full.
-- A field is a name in upper case, so that the first spelling wins; its value is "<name> <shape> <new|used>".

local limit, entries = tonumber(ARGV[1]), {}
for i = 2, #ARGV, 2 do
  local field, wanted = ARGV[i], ARGV[i + 1]
  local entry = redis.call('HGET', KEYS[1], field)
  local allowed
  if entry then
    allowed = string.match(entry, '^%S+') == string.match(wanted, '^%S+')
    if string.find(entry, ' used$') then
      wanted = string.gsub(wanted, ' new$', ' used')
    end
  else
    allowed = redis.call('HLEN', KEYS[1]) <= limit -- one field is the version
  end
  if allowed and entry ~= wanted then
    entry = wanted
    -- Each version is derived from the whole history, so an index rebuilt with other entries has another.
    local version = redis.sha1hex((redis.call('HGET', KEYS[1], 'version') or '') .. entry)
    redis.call('HSET', KEYS[1], field, entry, 'version', version)
  end
  entries[#entries + 1] = entry or ''
end
return entries
