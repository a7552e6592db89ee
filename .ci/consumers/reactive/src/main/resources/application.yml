server: { address: 127.0.0.1, port: 0 }
management:
  endpoints.web.exposure.include: health,metrics,redisid
  endpoint.health.show-details: always
