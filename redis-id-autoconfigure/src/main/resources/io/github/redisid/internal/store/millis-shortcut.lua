local now, sequence = serverTime(), tonumber(redis.call('HGET', KEYS[1], field .. ':sequence'))
if inOrder and now and sequence and sequence < SEQUENCES and (counter > high or sequence >= highSequence) then
  last, detail = advance(counter, sequence + count, now)
end
